"""Every scenario. Sizes are written min, desired, max."""

from acceptance.scenarios import aks, asg, eks, gke

ON_AWS = eks.SCENARIOS + asg.SCENARIOS
OFFLINE = aks.SCENARIOS + gke.SCENARIOS
ALL = {scenario.name: scenario for scenario in ON_AWS + OFFLINE}
