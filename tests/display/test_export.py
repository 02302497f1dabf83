import nbformat
from nbconvert import HTMLExporter

from tests.display.runs import evaluated, marked_up_cases
from tests.display.screen import Markup
from trajeval import evaluate


def test_nbconvert_keeps_a_diff_and_an_overview_as_they_are():
    cases = marked_up_cases()
    drawn = [evaluated(cases[0])._repr_html_(), evaluate(cases, progress=False)._repr_html_()]
    outputs = [nbformat.v4.new_output("display_data", {"text/html": html}) for html in drawn]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("result", outputs=outputs)])
    exported, _ = HTMLExporter(template_name="basic").from_notebook_node(notebook)
    shown = Markup(exported)
    assert all(Markup(html).text in shown.text for html in drawn)
    assert shown.marked == Markup(drawn[0]).marked != []
    assert exported.count(" style=") >= sum(html.count(" style=") for html in drawn)
    assert not shown.tags & {"blink", "script"}
