"""Every scenario. Sizes are written min, desired, max."""

from acceptance.scenarios import aks, asg, eks, gke, settings

ON_AWS = eks.SCENARIOS + settings.SCENARIOS + asg.SCENARIOS
ON_GOOGLE = gke.SCENARIOS
OFFLINE = aks.SCENARIOS
ALL = {scenario.name: scenario for scenario in ON_AWS + ON_GOOGLE + OFFLINE}
