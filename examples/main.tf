# The code of min-above-desired.json. The live group is still 3/6/9.
provider "aws" {
  region = "us-east-1"
}

resource "aws_eks_node_group" "general" {
  cluster_name    = "prod"
  node_group_name = "general"
  node_role_arn   = "arn:aws:iam::123456789012:role/eks-node"
  subnet_ids      = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]
  instance_types  = ["m6i.large"]

  scaling_config {
    min_size     = 7
    desired_size = 12
    max_size     = 18
  }

  lifecycle {
    ignore_changes = [scaling_config[0].desired_size]
  }
}
