import logging

from fairseq_ape import progress


def test_long_work_gives_its_time_left_once_that_can_be_known(monkeypatch, caplog):
    now = 0
    monkeypatch.setattr(progress.time, "monotonic", lambda: now)
    with caplog.at_level(logging.INFO, "fairseq_ape"), progress.Progress("Translating", 1000) as work:
        for now, amount in ((1, 1), (5, 1), (10, 98), (30, 150)):  # noqa: B007
            work.advance(amount)
    assert caplog.messages == ["Translating: 0%", "Translating: 25%, 1:30 left"]
