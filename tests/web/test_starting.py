import shutil
import webbrowser
from pathlib import Path

RULES = Path(__file__).parents[1] / "rules" / "mine_v2.toml"


def test_a_second_start_opens_the_running_app_of_that_workspace_only(
    serving, outburst, tmp_path, monkeypatch
):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    shutil.copy(RULES, tmp_path / "rules.toml")
    with serving(tmp_path) as server:
        assert "2027 trial" in server.http.get("/api/health").json()["rules"]["edition"]
        again = ["serve", "--port", server.address.rpartition(":")[2], "--workspace"]
        assert outburst(*again, tmp_path).status == 0
        assert outburst(*again, tmp_path / "another").status == 2
        revised = RULES.read_text(encoding="utf-8").replace("2027 trial", "2028 trial")
        (tmp_path / "rules.toml").write_text(revised, encoding="utf-8")
        assert outburst(*again, tmp_path).status == 2
    assert opened == [f"{server.address}/"]
