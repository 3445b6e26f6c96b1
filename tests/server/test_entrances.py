import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from fairseq_ape import Translator
from fairseq_ape.formats.lines import read_lines

ENGINE = "apertium:eng-spa"


@pytest.mark.needs("apertium")
def test_the_command_python_and_the_server_agree_on_real_software_strings(
    real_data, software_memory, shell, start_server
):
    dev = real_data / "tm/software-en-es/dev.en"
    sources = list(read_lines(dev))
    parts = "--memory", software_memory, "--engine", ENGINE
    with ThreadPoolExecutor() as pool, start_server(*parts) as server:
        command = pool.submit(shell, "fairseq-ape", "translate", dev, *parts, "--jsonl")
        served = httpx.post(
            f"{server.url}/pretranslate", json={"sources": sources}, trust_env=False, timeout=600
        )
        drafts = list(Translator(software_memory, ENGINE).translate(sources))
    assert {draft.origin for draft in drafts} >= {"memory", "engine"}
    assert [json.loads(line)["text"] for line in command.result().stdout.splitlines()] == [
        draft.text for draft in drafts
    ]
    assert [each["text"] for each in served.json()["segments"]] == [
        draft.text or draft.source for draft in drafts
    ]
