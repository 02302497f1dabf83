task_id: book-meeting-room
task_class: scheduling
question: Book a room for 8 people on 2026-03-12 at 14:00 and invite the design team.

agent_trajectory:
  - any_order:
      - name: find_rooms
        args: {date: 2026-03-12, time: "14:00", seats: 8}
      - name: get_team
        args: {team: design}
  - name: book_room
    args: {room_id: R-204, date: 2026-03-12, time: "14:00"}
  - name: send_invite
    args: {to: design@example.com, room_id: R-204, subject: Design meeting}
    ignore: [subject]
