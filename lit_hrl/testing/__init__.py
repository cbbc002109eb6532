"""Checks for your own parts. Each builds the part into a tiny agent, and raises `PluginFault` with what to fix.

def test_my_selector():
    lit_hrl.testing.check_selector(MySelector, candidates=8)
"""

from lit_hrl.testing.critic import check_critic
from lit_hrl.testing.head import check_head
from lit_hrl.testing.rig import PluginFault
from lit_hrl.testing.selector import check_selector

__all__ = ["PluginFault", "check_critic", "check_head", "check_selector"]
