from pathlib import Path

import pytest

from lit_hrl import UsageError
from lit_hrl.data.source import Data
from lit_hrl.tasks.task import Task


def load(text, **options):
    Path("log.csv").write_bytes(text if isinstance(text, bytes) else text.replace(" / ", "\n").encode())
    return Data("log.csv", holdout=0, **options).load(Task())[0]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("episode,obs_0,action_0 / a,1200.5,-0.5 / a,2, / b,3,1.5 / b,4,", {}),
        ("episode,obs_0,action_0 / a,1200.5,-0.5 / a,2 / b,3,1.5 / b,4", {}),
        ("Episode, Obs 0, Action 0 / NA, 1200.5 , -0.5 / NA , 2, n/a / b, 3, 1.5 / b, 4, -", {}),
        ("sep=; / episode;obs_0;action_0; / a;1.200,5;−0,5; / a;2;; / b;3;1,5; / b;4;;", {}),
        ("episode\tobs_0\taction_0 / a\t1200.5\t-5E-1 / b\t3\t1.5 / a\t2\t9 / b\t4\t9", {}),
        ('"episode","obs_0","action_0" / "a","1,200.5","-0.5" / "a","2","" / "b","3","1.5" / "b","4",""', {}),
        ('episode,obs_0,action_0 / a,"1200,5","-0,5" / a,2, / b,3,"1,5" / b,4,', {}),
        ("episode,step,obs_0,action_0 / 10,1,4, / 9,1,2, / 10,0,3,1.5 / 9,0,1200.5,-0.5", {}),
        ("episode,obs_0,action_0 / a,1200.5,-0.5 / a,2, / b,3,1.5 / b,4, / Total,1209.5,1", {}),
        ("episode,time,obs_0,action_0 / a,1.0e+01,2, / a,2.0e-01,1200.5,-0.5 / b,0e0,3,1.5 / b,1E1,4,", {}),
        (
            "time,episode,obs_0,action_0 / 2026-01-02 10:00:01,a,2, / 2026-01-02 10:00:00,a,1200.5,-0.5 / "
            "2026-01-02 11:00:00,b,3,1.5 / 2026-01-02 11:00:01,b,4,",
            {},
        ),
        (
            "run,note,X (mm),thrust / a,ok,1200.5,-0.5 / a,,2, / b,hm,3,1.5 / b,,4,",
            {"episode": "run", "state": "x (mm)", "action": ["thr*"]},
        ),
    ],
)
def test_a_table_as_people_write_it(text, options):
    episodes = load(text, **options)
    assert episodes.observations[:, 0].tolist() == [1200.5, 2, 3, 4]
    assert (episodes.actions[:, 0].tolist(), episodes.ends.tolist()) == ([-0.5, 0, 1.5, 0], [1, 3])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("episode;obs_0;action_0 / a;1,200;5,500 / a;2;", "Row 2 has 1,200, .* --data.decimal"),
        ("episode;obs_0;action_0 / a;1,5;0,5 / a;2.5;0,5 / a;1,5;", "Row 3 has '2.5' under obs_0"),
        ("Log /  / episode,obs_0,action_0 / a,1,0.5 /  / a,oops,0.5 / a,2,", "Row 6 has 'oops' under obs_0"),
        ("episode,obs_0,action_0 / a,1,0.5 / b,1,0.5 / a,2, / a,3, / b,2,", "actions has nan in row 4, action_0"),
        ("episode,obs_0,action_0 / a,1,0.5 / ,2,0.5", "Row 3 has no episode"),
        ("episode,obs_0,action_0 / a,1,5,0,5 / a,2,5,0,5", "does not fit the header"),
        ("episode,obs_0,action_0 / a,1,0.5 / a,2,5,0,5", "line 3"),
        ("episode,obs_0,action_0 / a,1.5,1 / a,2,0 / a,3,", "only integers.*--data.discrete"),
        ("episode,t,obs_0,action_0 / a,0,1,0.5 / a,1,2,0.5 / a,0,3,0.5", "Rows 2 and 4 have the same episode and time"),
        ("episode,obs_0,obs_2,action_0 / a,1,1,0.5", "skip or repeat"),
        ("Log, Tuesday / run,x,thrust / a,1,0.5", "no episode column.*run, x, thrust"),
        ("episode,obs_0,action_0", "no rows"),
        ("", "no header"),
        ("episode,obs_0,action_0\nö,1,0.5".encode("utf-16"), "not UTF-8"),
    ],
)
def test_what_is_ambiguous_or_broken_is_named_with_its_row(text, cause):
    with pytest.raises(UsageError, match=cause):
        load(text)


def test_options_settle_what_is_ambiguous():
    text = "episode;obs_0;action_0 / a;1,200;5 / a;2;"
    assert load(text, decimal=",", discrete=True).observations[0, 0] == pytest.approx(1.2)
    assert load(text, decimal=".", discrete=False).observations[0, 0] == 1200
    assert load(text, decimal=".", discrete=True).action_labels().tolist() == [5]


def test_decimal_commas_that_begin_late_in_the_file_are_read():
    assert load("episode;obs_0;action_0;action_1" + " / a;0;0;0" * 500 + " / a;0,5;;").observations[-1, 0] == 0.5
