import doctest
import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_examples_run_as_printed():
    text = PAGE.read_text(encoding="utf-8")
    names = {"__name__": "my_bot"}
    for source in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(source, names)
    examples = doctest.DocTestParser().get_doctest(text, names, PAGE.name, str(PAGE), 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 20
    assert not failed
