# The least that a team would write for itself: min <= desired <= max on EKS groups.
package main

scaling[entry.address] := entry.change.after.scaling_config[0] if {
	some entry in input.resource_changes
	entry.type == "aws_eks_node_group"
}

deny contains sprintf("%s: the minimum is above the desired size", [address]) if {
	some address, sizes in scaling
	sizes.min_size > sizes.desired_size
}

deny contains sprintf("%s: the maximum is below the desired size", [address]) if {
	some address, sizes in scaling
	sizes.max_size < sizes.desired_size
}
