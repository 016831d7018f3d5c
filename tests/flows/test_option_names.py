import pytest

import fca


@pytest.mark.parametrize(
    ("text", "in_python", "on_the_command_line"),
    [
        ("1,2,3\n4,4,7\n9,9,8\n", "give header=True or header=False", "give --header or --no-header"),
        ("milk\nmilk,tea\nmilk,jam\n", "give shape='baskets'", "give --shape baskets"),
        ('id,my items\n1,"tea,jam"\n2,tea\n', "give columns=['my items=multi']", "give --scale 'my items=multi'"),
        (
            "name,--v\n" + "".join(f"p{n},{n * n}\n" for n in range(12)) + "ann,about 5\n",
            "list it with missing=",
            "list it with --missing",
        ),
    ],
)
def test_a_message_names_an_option_as_its_reader_would_type_it(cli, tmp_path, text, in_python, on_the_command_line):
    (tmp_path / "a.csv").write_text(text)
    printed = cli("concepts", tmp_path / "a.csv").err
    with pytest.raises(fca.InputError) as raised:
        fca.read_context(tmp_path / "a.csv")
    before, advice, _ = str(raised.value).partition(in_python)
    assert advice
    assert before + on_the_command_line in printed
