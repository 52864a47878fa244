from pathlib import Path

import pytest

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


@pytest.mark.heavy
@pytest.mark.parametrize("file", NOTEBOOKS, ids=lambda file: file.stem)
def test_a_notebook_runs_and_shows_its_results(file, tmp_path_factory, monkeypatch):
    nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")
    monkeypatch.setenv("TOPOSCOPE_DIR", str(tmp_path_factory.getbasetemp() / "notebooks"))
    notebook = nbformat.read(file, as_version=4)
    nbclient.execute(notebook, cwd=str(file.parent), timeout=600)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert all(cell.outputs for cell in code[1:])
    for cell in code[1:]:
        if "draw_map" in cell.source:
            assert "image/png" in cell.outputs[0].data
