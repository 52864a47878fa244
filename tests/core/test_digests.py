from toposcope.core.digests import code_version


def test_only_a_change_of_behaviour_changes_the_codes_version(tmp_path):
    def version(name, code, words="a = [1]"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "module.py").write_text(code)
        (tmp_path / name / "words.toml").write_text(words)
        return code_version(tmp_path / name)

    plain = "def one():\n    return 1\n"
    explained = '"""Numbers."""\n\n\ndef one():  # Why.\n    """One."""\n    return (\n1)\n'
    first = version("plain", plain)
    assert version("explained", explained, "# Words.\na = [ 1 ]") == first
    assert version("other", plain.replace("1", "2")) != first
    assert version("other words", plain, "a = [2]") != first
