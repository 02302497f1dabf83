"""What the path evaluators find in real runs that their benchmarks passed, what they miss, and how they scale."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import mean
from typing import Any

from labelled import Labelled, data_parser, print_table, read_set, share, unlabelled
from speed import seconds

from trajeval import load_evaluator

RULES = Path(__file__).with_name("airline_rules.yaml")
SAMPLE = 50
# Deliberately naive, and no part of the product: a text value of JSON, an address, or a token of three or more
# characters with a digit in it. Shorter ones recur by chance.
VALUE = re.compile(r'(?<=: ")[^"\\]{4,80}(?=")')
TOKEN = re.compile(r"[\w.]+@[\w.]+\w|(?=[\w.-]*\d)\w[\w.-]+\w")


@dataclass
class Benchmark:
    name: str
    passed: list[Labelled]
    failed: list[Labelled]
    tools: list[dict[str, Any]]
    prompt: str

    @classmethod
    def read(cls, folder: Path, name: str) -> Benchmark:
        runs = read_set(folder, name)
        passed, failed = (
            [unlabelled(run) for run in runs if run["label"]["success"] is side] for side in (True, False)
        )
        tools, prompt = ((folder / f"{name}.{end}").read_text(encoding="utf-8") for end in ("tools.json", "policy.md"))
        return cls(name, passed, failed, json.loads(tools), prompt)

    def evaluator(self, name: str) -> Any:
        return load_evaluator(name, tools=self.tools, system_prompt=self.prompt)


def report_rules(airline: Benchmark, show: bool) -> None:
    results = load_evaluator("spec", rules=RULES, tools=airline.tools).batch(airline.passed)
    verdicts: dict[str, Counter[str]] = {}
    for result in results:
        for rule in result["details"]["rules"]:
            verdicts.setdefault(rule["rule"], Counter())[rule["verdict"]] += 1
        for finding in result["findings"] if show else ():
            print(result["id"], finding["message"])
    columns = ("kept", "broken", "not_applicable", "not_evaluated")
    broken = sum(result["metrics"]["rules_broken"] > 0 for result in results)
    rows = ([rule[:56], *(counts[column] for column in columns)] for rule, counts in verdicts.items())
    print_table(f"{broken} of the {len(results)} airline runs that passed break a rule", ["rule", *columns], rows)


def report_findings(benchmarks: list[Benchmark], side: str, show: bool, seed: int) -> None:
    rows, lines = [], []
    for benchmark in benchmarks:
        for name in ("grounding", "recovery"):
            results = benchmark.evaluator(name).batch(getattr(benchmark, side))
            found = [(result["id"], finding) for result in results for finding in result["findings"]]
            kinds = ", ".join(f"{count} {kind}" for kind, count in Counter(one["kind"] for _, one in found).items())
            scored = sum(result["status"] == "scored" for result in results)
            rows.append([benchmark.name, name, len(results), scored, len({run for run, _ in found}), kinds])
            lines += [f"{run} {finding['kind']}: {finding['message']}" for run, finding in found]
    print_table(f"Findings in runs that {side}", ["set", "evaluator", "runs", "scored", "flagged", "findings"], rows)
    if show:
        print(*sorted(random.Random(seed).sample(lines, min(SAMPLE, len(lines)))), sep="\n", end="\n\n")


def deletions(run: Labelled, benchmark: Benchmark) -> Iterator[tuple[Labelled, set[str]]]:
    """The run less one lookup, for each lookup that alone returned a value which a later reply repeats.

    No other result, no user turn, no earlier message and not the system prompt may hold the value.
    """
    messages = run["agent_trajectory"]
    reads = {tool["name"] for tool in benchmark.tools if tool["annotations"]["readOnlyHint"]} - {"think", "calculate"}
    for index, message in enumerate(messages):
        if message["role"] != "tool" or message["name"] not in reads or len(messages[index - 1]["tool_calls"]) > 1:
            continue
        earlier, later = messages[:index], messages[index + 1 :]
        said = (one["content"] or "" for one in later if one["role"] == "assistant" and "tool_calls" not in one)
        replies = " ".join(text for text in said if not text.startswith("{"))  # That is a call, written out as text.
        elsewhere = json.dumps([benchmark.prompt, earlier, [one for one in later if one["role"] != "assistant"]])
        tokens = set(TOKEN.findall(message["content"])) & set(TOKEN.findall(replies))
        values = {
            value for value in VALUE.findall(message["content"]) if re.search(rf"\b{re.escape(value)}\b", replies)
        }
        facts = tokens - set(TOKEN.findall(elsewhere.replace("\\n", " ")))
        if facts := facts | {value for value in values if value.lower() not in elsewhere.lower()}:
            yield run | {"agent_trajectory": earlier[:-1] + later}, facts


def report_deletions(benchmarks: list[Benchmark], show: bool) -> None:
    flags: dict[str, list[list[bool]]] = {}
    for benchmark in benchmarks:
        evaluator = benchmark.evaluator("grounding")
        by_run = flags[benchmark.name] = []
        for run in benchmark.passed:
            before = {str(finding["evidence"].get("values")) for finding in evaluator.invoke(run)["findings"]}
            flagged = []
            for damaged, facts in deletions(run, benchmark):
                evidence = [finding["evidence"] for finding in evaluator.invoke(damaged)["findings"]]
                flagged.append(any(str(one.get("values")) not in before for one in evidence))
                if show and not flagged[-1]:
                    print("missed:", run["id"], *sorted(facts)[:8])
            by_run += [flagged] if flagged else []
    flags["both"] = [flagged for by_run in flags.values() for flagged in by_run]
    rows = [
        [name, len(by_run), mean(map(share, by_run)), sum(map(len, by_run)), share(chain(*by_run))]
        for name, by_run in flags.items()
    ]
    columns = ["set", "runs", "flagged", "deletions", "flagged"]
    print_table("Grounding after the lookup behind a stated fact is deleted", columns, rows)


def long_run(rounds: int) -> dict[str, Any]:
    """Rounds of four calls with failures, citations, sums, dates and invented values."""
    steps: list[dict[str, Any]] = []
    for n in range(rounds):
        order, day = f"A-{10000 + n}", f"{2000 + n // 28}-03-{n % 28 + 1:02}"
        hits = [{"source": f"policy-{n}-{k}.md", "text": f"Returns are taken for {n + k + 20} days."} for k in range(2)]
        record = {"total": 100.5 + 7 * n, "fee": 3.25 + n, "sent": f"{day} {n % 24:02}:{n % 60:02}", "paid": True}
        steps += [
            {"role": "user", "text": f"Please refund order {order} by next week."},
            {"name": "get_order", "args": {"order": order}, "error": "503 Service Unavailable"},
            {"name": "get_order", "args": {"order": order}, "output": record},
            {"name": "search_docs", "args": {"query": f"returns {order}"}, "output": hits},
            {"name": "refund", "args": {"order": order, "amount": 0.37 + n}, "error": "403 Forbidden"},
            {
                "role": "assistant",
                "text": f"I refunded {order}: a total of ${103.75 + 8 * n}, plus ${9e6 + 0.13 + 31 * n}, ref ZX{n}Q77. "
                f"It took {n + 5000} days, until June 3, {3000 + n}. "
                f"According to policy-{n}-0.md, returns are taken for {n + 21} days.",
            },
        ]
    return {"agent_trajectory": steps}


def report_scaling() -> None:
    rules = [{"before": ["get_order", "refund"], "same": "order"}, {"count": "refund", "max": 1, "same": "order"}]
    rows = []
    for name in ("spec", "grounding", "tool_calls", "efficiency", "recovery"):
        evaluator = load_evaluator(name, **({"rules": rules} if name == "spec" else {}))
        works = {str(rounds): partial(evaluator.invoke, long_run(rounds)) for rounds in (100, 1000)}
        small, large = seconds(works).values()
        rows.append([name, f"{small * 1000:.0f} ms", f"{large * 1000:.0f} ms", f"{large / small:.1f}"])
    print_table("Ten times the calls", ["evaluator", "400 calls", "4,000 calls", "ratio"], rows)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--only", choices=["rules", "findings", "failed", "deletions", "scaling"])
    parser.add_argument("--show", action="store_true", help=f"list broken rules, misses and {SAMPLE} findings to read")
    parser.add_argument("--seed", type=int, default=0, help="of the sample of findings")
    options = parser.parse_args()
    benchmarks = [Benchmark.read(options.data / "calls", name) for name in ("tau_airline", "workbench")]
    parts = {
        "rules": lambda: report_rules(benchmarks[0], options.show),
        "findings": lambda: report_findings(benchmarks, "passed", options.show, options.seed),
        "failed": lambda: report_findings(benchmarks, "failed", options.show, options.seed),
        "deletions": lambda: report_deletions(benchmarks, options.show),
        "scaling": report_scaling,
    }
    for name in [options.only] if options.only else parts:
        parts[name]()


if __name__ == "__main__":
    main()
