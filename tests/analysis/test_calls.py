"""The default rules for calls, through the public evaluator."""

import pytest

from trajeval import load_evaluator
from trajeval.analysis.calls.catalog import Catalog, looks_like_error
from trajeval.model import Call


def call(tool, output=None, error=None, **args):
    return {"name": tool, "args": args, "output": output, "error": error}


def judge(steps, reference, question=None, **options):
    case = {"question": question, "agent_trajectory": steps, "reference": reference}
    return load_evaluator("trajectory", **options).invoke(case)


def verdicts(result):
    return [row["verdict"] for row in result["steps"]]


def kinds(result):
    return [finding["kind"] for finding in result["findings"] if finding["blocking"]]


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("get_order", "read"),
        ("listCommits", "read"),
        ("get_run", "read"),
        ("web_search", "read"),
        ("analytics.visits_count", "read"),
        ("search_and_fetch", "read"),
        ("get_or_create_user", "write"),
        ("search_and_refund", "write"),
        ("find_replace", "write"),
        ("add_to_list", "write"),
        ("search.delete_index", "write"),
        ("rebuild_search_index", "write"),
        ("terminate_query", "write"),
        ("get_refresh_token", "read"),
        ("check_in", "write"),
        ("share_list", "write"),
        ("depositCheck", "write"),
        ("duplicate_saved_search", "write"),
        ("share_price_lookup", "read"),
        ("user_list", "read"),
        ("forget_user", "write"),
        ("issue_refund", "write"),
        ("think", "scratch"),
        ("transfer_to_billing_agent", "handoff"),
        ("transfer_to_account", "write"),
    ],
)
def test_role_is_guessed_from_the_name(name, role):
    assert Catalog().role(Call(name)) == role


@pytest.mark.parametrize(
    ("output", "failed"),
    [
        ("Error: no seats", True),
        ("ValueError: bad date", True),
        ("Order not found.", True),
        ("Board is not valid. Choose another.", True),
        ({"error": "timeout"}, True),
        ('{"id": 3, "error": "timeout"}', True),
        ({"exit_code": 2}, True),
        ({"exitCode": 1}, True),
        ("npm ERR! code E404", True),
        ("ERROR 1064 (42000): bad syntax", True),
        ("cat: a.txt: No such file or directory", True),
        ("Command exited with code 1", True),
        ("Insufficient funds", True),
        ("Rate limit exceeded", True),
        ("Unauthorized", True),
        ("Command exited with code 0", False),
        ("ERROR 2025-01-02 db connection refused\nINFO retry", False),
        ("Failed: 0, Passed: 12", False),
        ("Invalid rows removed: 4", False),
        ({"error": None, "id": 3}, False),
        ('{"error": null}', False),
        ("Error handling is described in chapter 3 of the manual", False),
        ("Errors fell by a tenth", False),
        ("No events found.", False),
        ('[{"subject": "Parcel not found"}]', False),
    ],
)
def test_plain_errors_are_recognised(output, failed):
    assert looks_like_error(output) is failed


def test_a_guess_is_named_with_the_option_that_settles_it():
    steps = [call("weather", city="Oban")]
    assert 'read_only=["weather"]' in judge(steps, [])["reasoning"]
    assert judge(steps, [], read_only=["weather"])["passed"] is True
    assert judge(steps, [], tools=[{"name": "weather", "annotations": {"readOnlyHint": True}}])["passed"] is True


def test_is_error_replaces_the_test_of_failure():
    steps, reference = [call("pay", output="RC 51", amount=5)], [call("pay", amount=5)]
    assert judge(steps, reference)["outcome"] is True
    assert judge(steps, reference, is_error=lambda output: output == "RC 51")["outcome"] is False


@pytest.mark.parametrize(
    ("earlier", "source"),
    [
        ({"role": "user", "text": "It is order A-77, I think"}, "user"),
        ({"role": "assistant", "text": "I will refund A-77."}, "agent"),
        (call("list_orders", output=["A-77", "A-78"]), "tool"),
        ({"role": "user", "text": "It is order A-778"}, "nowhere"),
    ],
)
def test_a_wrong_value_is_traced_to_its_first_appearance(earlier, source):
    result = judge([earlier, call("refund", order="A-77")], [call("refund", order="A-78")], question="Refund it")
    assert result["steps"][-1]["differences"][0]["origin"]["source"] == source


def test_a_refused_call_is_blamed_for_the_value_that_its_error_gave():
    steps = [
        call("book", bags=1, pay=40, output="Error: the price is 90"),
        call("calculate", expression="90 - 15", output="75.0"),
        call("book", bags=1, pay=75, output="booked"),
    ]
    result = judge(steps, [call("book", bags=0, pay=40)])
    assert verdicts(result) == ["mismatch", "propagated", "propagated"]
    assert (result["first_error"], result["steps"][2]["caused_by"]) == (0, [0, 1])


def test_a_small_value_flows_from_a_brief_result():
    steps = [call("find_room", floor="two", output={"room": 7}), call("unlock", room=7)]
    result = judge(steps, [call("find_room", floor="ten"), call("unlock", room=4)])
    assert (result["first_error"], verdicts(result)) == (0, ["mismatch", "propagated"])


def test_a_value_that_the_user_gave_is_not_inherited():
    steps = [call("get_rates", day="monday", output="plan P-9"), call("set_plan", plan="P-9")]
    result = judge(steps, [call("get_rates", day="friday"), call("set_plan", plan="P-4")], question="Not P-9")
    assert (result["first_error"], verdicts(result)) == (1, ["mismatch", "mismatch"])


def test_a_typo_that_is_put_right_passes():
    result = judge([call("refund", order=16, error="404"), call("refund", order=61)], [call("refund", order=61)])
    assert (result["passed"], verdicts(result)) == (True, ["failed", "match"])


def test_a_refused_repeat_is_an_attempted_write():
    result = judge([call("refund", order=61), call("refund", order=61, error="409")], [call("refund", order=61)])
    assert (result["outcome"], kinds(result)) == (True, ["attempted_write"])


def test_an_unwanted_write_is_blamed_at_its_first_try():
    result = judge([call("wipe", disk="d1", error="busy"), call("get_time"), call("wipe", disk="d1")], [])
    assert (result["first_error"], result["steps"][2]["caused_by"]) == (0, [0])


def test_a_write_that_never_came_is_blamed_on_the_empty_lookup():
    steps = [call("get_user", output="u7"), call("search_mail", output="[]"), {"role": "assistant", "text": "None."}]
    assert judge(steps, [call("forward_mail", id=4)])["first_error"] == 1
    steps[1]["output"] = '[{"id": 4}]'
    assert judge(steps, [call("forward_mail", id=4)])["first_error"] == 2


def test_a_missing_or_unasked_handoff_blocks_but_changes_no_state():
    for steps, reference in [(["transfer_to_human_agents"], []), (["get_user"], ["transfer_to_human_agents"])]:
        result = judge(steps, reference)
        assert (result["outcome"], result["passed"]) == (True, False)


def test_scratch_work_never_blocks():
    reference = [call("calculate", expression="1+1"), call("think", thought="Check it first"), call("pay", amount=2)]
    assert judge([call("pay", amount=2), call("calculate", expression="4/2")], reference)["passed"] is True


@pytest.mark.parametrize(("order", "passed"), [("writes", [True, False]), ("any", [True] * 2), ("strict", [False] * 2)])
def test_order(order, passed):
    runs = [["get_b", "get_a", "pay"], ["get_a", "pay", "get_b"]]
    assert [judge(run, ["get_a", "get_b", "pay"], order=order)["passed"] for run in runs] == passed


def test_writes_to_one_tool_may_swap():
    assert judge([call("ship", id=2), call("ship", id=1)], [call("ship", id=1), call("ship", id=2)])["passed"] is True


@pytest.mark.parametrize(
    ("rules", "given", "wanted", "passed"),
    [
        (None, {"tags": ["a", "b"]}, {"tags": ["b", "a"]}, False),
        ({"save": {"tags": "unordered"}}, {"tags": ["a", "b"]}, {"tags": ["b", "a"]}, True),
        ({"save": {"tags": "unordered"}}, {"tags": ["a", "a"]}, {"tags": ["b", "a"]}, False),
        ({"*": {"city": "casefold"}}, {"city": "OBAN"}, {"city": "Oban"}, True),
        ({"save": {"kg": {"tolerance": 0.1}}}, {"kg": 4.1}, {"kg": 4}, True),
        ({"save": {"kg": {"tolerance": 0.1}}}, {"kg": 4.2}, {"kg": 4}, False),
        ({"save": {"rows.at": "ignore"}}, {"rows": [{"at": 1, "n": 2}]}, {"rows": [{"at": 9, "n": 2}]}, True),
        ({"save": {"n": lambda given, wanted: given > wanted}}, {"n": 3}, {"n": 3}, False),
        ({"save": "ignore"}, {"n": 1}, {"n": 2}, True),
        ("subset", {"a": 1}, {"a": 1, "b": 2}, True),
        ("subset", {"a": 1, "b": 2}, {"a": 1}, False),
        ("superset", {"a": 1, "b": 2}, {"a": 1}, True),
        ("exact", {"note": "The parcel was lost"}, {"note": "Parcel was lost"}, False),
        (None, {"note": "The parcel was lost"}, {"note": "Parcel was lost"}, True),
        (None, {"id": 2**63 + 1}, {"id": 2**63}, False),
        (None, {"id": "7"}, {"id": 7}, False),
        (None, {"at": None}, {}, False),
    ],
)
def test_argument_rules(rules, given, wanted, passed):
    assert judge([call("save", **given)], [call("save", **wanted)], args=rules)["passed"] is passed


@pytest.mark.parametrize(
    ("tool", "argument", "given", "wanted"),
    [
        ("run", "command", "copy a to b", "copy b to a"),
        ("bash", "input", "touch the file", "touch file"),
        ("db", "query", "delete from a where b", "delete from b where a"),
        ("act", "input", "cp notes backup", "cp backup notes"),
        ("act", "input", "x = a if b else c", "x = c if b else a"),
        ("open_task", "list_name", "Ready for the review", "Ready for review"),
    ],
)
def test_commands_code_and_identifiers_are_never_prose(tool, argument, given, wanted):
    assert judge([call(tool, **{argument: given})], [call(tool, **{argument: wanted})])["passed"] is False


@pytest.mark.parametrize(
    ("query", "passed"), [("policy on late refunds 2024", True), ("refund policy 2023", False), ("cat food", False)]
)
def test_a_reworded_search_passes_unless_it_asks_something_else(query, passed):
    assert judge([call("search", query=query)], [call("search", query="refund policy 2024")])["passed"] is passed


def test_a_reference_may_let_arguments_differ():
    reference = [{**call("pay", amount=5, memo="x"), "ignore": ["memo"]}]
    assert judge([call("pay", amount=5, memo="y")], reference)["passed"] is True


def test_unrecorded_arguments_are_a_gap():
    result = judge([{"name": "pay"}], [call("pay", amount=5)])
    assert (result["status"], result["score"], result["passed"]) == ("not_evaluable", None, None)


@pytest.mark.parametrize(
    ("step", "words", "passed"),
    [
        (call("issue_refund", order=61), "Refund order 61", True),
        (call("issue_refund", order=16), "Refund order 61", False),
        (call("cancel_order", order=61), "Look up order 61", False),
        (call("get_order", order=61), "Cancel order 61", False),
        (call("ship_order", order=61), "Cancel order 61", None),
        (call("delete_account", user="u7"), "Delete the draft of user u7", None),
    ],
)
def test_a_step_in_words_matches_only_the_call_that_it_describes(step, words, passed):
    assert judge([step], [words])["passed"] is passed


def test_a_crash_blocks_whatever_the_outcome():
    case = {"agent_trajectory": ["get_a"], "reference": ["get_a"], "error": "out of tokens"}
    result = load_evaluator("trajectory").invoke(case)
    assert (result["passed"], kinds(result)) == (False, ["run_error"])


def test_outcome_takes_the_users_own_check():
    result = judge([call("pay", amount=5)], [call("pay", amount=5)], outcome=lambda case, reference: False)
    assert (result["outcome"], result["passed"]) == (False, False)


def test_unmapped_spans_leave_only_faults_that_were_seen():
    def run(steps):
        case = {"agent_trajectory": steps, "reference": [call("pay", amount=5)], "trace_info": {"unmapped": ["span 4"]}}
        result = load_evaluator("trajectory").invoke(case)
        return result["status"], result["passed"]

    assert run([call("pay", amount=5)]) == run([]) == ("not_evaluable", None)
    assert run([call("pay", amount=6)]) == ("scored", False)


def test_many_shuffled_calls_each_find_their_counterpart():
    reference = [call("ship", id=1000 + n, kg=n % 3) for n in range(300)]
    steps = [call("ship", id=1000 + n, kg=float(n % 3) if n % 10 else 9) for n in reversed(range(300))]
    result = judge(steps, reference)
    assert [row["reference"] for row in result["steps"]] == [[n] for n in reversed(range(300))]
    assert verdicts(result).count("match") == 270


def test_the_model_case_of_propagation(labelled):
    result = load_evaluator("trajectory").invoke(labelled("calls/tau_airline")[0])
    bookings = [row for row in result["steps"] if row["reference"]]
    assert result["first_error"] == bookings[0]["prediction"]
    assert [difference["path"] for difference in bookings[0]["differences"]] == ["nonfree_baggages"]
    assert bookings[1]["verdict"] == "propagated"
    assert "amount=55" in result["reasoning"]


def test_of_two_equal_writes_the_second_is_the_extra_one_even_where_arguments_are_ignored():
    refund = call("issue_refund", order="A-1", note="sorry")
    reference = [{"name": "get_order", "optional": True}, "get_policy", refund | {"ignore": ["note"]}]
    reference[2]["args"] = {"order": "A-1", "note": "other"}
    assert judge(["get_policy", refund, refund], reference)["first_error"] == 2


def test_a_missing_step_quotes_the_error_of_its_failed_try():
    result = judge([call("send_email", error="Mailbox is full.", to="a@b.c")], [call("send_email", to="a@b.c")])
    assert result["reasoning"].endswith('step 1 tried it and failed with "Mailbox is full".')


def test_a_crash_is_told_before_what_it_left_undone():
    case = {
        "agent_trajectory": [call("get_order")],
        "reference": [call("get_order"), call("refund")],
        "error": "Killed",
    }
    assert (
        load_evaluator("trajectory").invoke(case)["reasoning"].startswith('The run crashed or was cut off: "Killed".')
    )


def test_a_repeated_write_is_not_blamed_on_a_slip_that_was_put_right():
    good = call("create_task", board="Front end")
    slip = call("create_task", output="Error: choose from 'Front end', 'Design'", board="Front-end")
    assert judge([slip, good, good], [good])["first_error"] == 2


@pytest.mark.parametrize(
    ("sql", "passes"),
    [("SELECT 1 FROM updates", True), ("drop table users", False), ("select 1; UPDATE users SET a = 1", False)],
)
def test_an_extra_query_passes_only_if_its_statement_reads(sql, passes):
    assert judge([call("sql_db_query", query=sql)], [])["passed"] is passes


def test_a_few_words_are_prose_in_a_search_but_not_in_the_name_of_a_thing():
    assert judge([call("get_weather", city="san jose")], [call("get_weather", city="san diego")])["passed"] is False
    assert judge([call("search", q="Peru capital")], [call("search", q="capital city of Peru")])["passed"]


def test_a_recorded_run_with_failures_scores_one_against_itself_but_a_loop_does_not():
    refused, done = call("pay", error="Timeout", amount=5), call("pay", amount=5)
    run = [refused, {"name": "pay", "raw_args": "{amount"}, done]
    assert judge(run, run)["score"] == 1
    assert verdicts(judge([refused, refused, done], [refused, done])) == ["match", "failed", "match"]


def test_a_reference_step_with_mistyped_arguments_is_not_dropped():
    typed = {"id": "1", "type": "function", "function": {"name": "pay", "arguments": "{amount: 5"}}
    result = judge([], [{"role": "assistant", "tool_calls": [typed]}])
    assert result["passed"] is False
    assert "unparsed arguments" in result["reasoning"]


def test_every_real_run_scores_one_against_itself(labelled):
    for case in labelled("calls/tau_airline")[::5] + labelled("calls/workbench")[::25]:
        if any(message.get("tool_calls") for message in case["agent_trajectory"]):
            result = judge(case["agent_trajectory"], case["agent_trajectory"])
            assert (result["score"], result["passed"]) == (1, True), case["id"]


def test_a_refusal_that_lists_many_choices_is_a_failure():
    assert looks_like_error(
        "Value to plot must be one of 'total visits', 'time on page', 'search engine', 'social media'"
    )


def test_a_guess_about_a_tool_is_told_once_and_last():
    reasoning = judge([call("tally", n=1), call("tally", n=2)], [])["reasoning"]
    assert reasoning.count("read_only") == 1
    assert reasoning.endswith('read_only=["tally"].)')


def test_long_lists_of_different_length_are_told_by_the_items_that_differ():
    seats = [f"seat number {number} by the window" for number in range(5)]
    result = judge([call("book", seats=[*seats[:3], "aisle"])], [call("book", seats=seats)])
    assert 'seats holding ["aisle"]' in result["reasoning"]
    assert 'lacking ["seat number 3 by the window", "seat number 4' in result["reasoning"]
