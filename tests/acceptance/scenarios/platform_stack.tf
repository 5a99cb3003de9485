provider "aws" {
  region                  = "us-east-1"
  skip_metadata_api_check = true
  # With an account id, a bucket's tags are read from ACCOUNT.127.0.0.1.
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}

variable "min_size" {
  type = number
}

variable "desired_size" {
  type = number
}

variable "max_size" {
  type = number
}

locals {
  zones = { "us-east-1a" = 0, "us-east-1b" = 1, "us-east-1c" = 2 }
  tags  = { Team = "platform", Environment = "prod" }
}

resource "aws_vpc" "main" {
  cidr_block           = "10.0.0.0/16"
  enable_dns_hostnames = true
  tags                 = merge(local.tags, { Name = "prod" })
}

resource "aws_subnet" "nodes" {
  for_each          = local.zones
  vpc_id            = aws_vpc.main.id
  availability_zone = each.key
  cidr_block        = cidrsubnet(aws_vpc.main.cidr_block, 4, each.value)
  tags              = merge(local.tags, { "kubernetes.io/role/internal-elb" = "1" })
}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
  tags   = local.tags
}

resource "aws_route_table" "nodes" {
  vpc_id = aws_vpc.main.id
  tags   = local.tags

  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = aws_internet_gateway.main.id
  }
}

resource "aws_route_table_association" "nodes" {
  for_each       = local.zones
  subnet_id      = aws_subnet.nodes[each.key].id
  route_table_id = aws_route_table.nodes.id
}

resource "aws_security_group" "ingress" {
  name        = "prod-ingress"
  description = "Load balancers"
  vpc_id      = aws_vpc.main.id
  tags        = local.tags

  ingress {
    description = "HTTPS"
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_security_group" "nodes" {
  name        = "prod-nodes"
  description = "Worker nodes"
  vpc_id      = aws_vpc.main.id
  tags        = local.tags

  ingress {
    description = "Node ports"
    protocol    = "tcp"
    from_port   = 30000
    to_port     = 32767
    cidr_blocks = [aws_vpc.main.cidr_block]
  }

  egress {
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_iam_role" "nodes" {
  name = "prod-nodes"
  tags = local.tags
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRole"
      Principal = { Service = "ec2.amazonaws.com" }
    }]
  })
}

resource "aws_iam_policy" "nodes" {
  for_each = {
    artifacts = { actions = ["s3:GetObject"], resource = "${aws_s3_bucket.artifacts.arn}/*" }
    logs      = { actions = ["logs:PutLogEvents"], resource = aws_cloudwatch_log_group.pods.arn }
  }
  name = "prod-nodes-${each.key}"
  tags = local.tags
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = each.value.actions, Resource = each.value.resource }]
  })
}

resource "aws_iam_role_policy_attachment" "nodes" {
  for_each   = aws_iam_policy.nodes
  role       = aws_iam_role.nodes.name
  policy_arn = each.value.arn
}

resource "aws_s3_bucket" "artifacts" {
  bucket = "prod-platform-artifacts"
}

resource "aws_s3_bucket_versioning" "artifacts" {
  bucket = aws_s3_bucket.artifacts.id

  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket_public_access_block" "artifacts" {
  bucket                  = aws_s3_bucket.artifacts.id
  block_public_acls       = true
  block_public_policy     = true
  ignore_public_acls      = true
  restrict_public_buckets = true
}

resource "aws_cloudwatch_log_group" "pods" {
  name              = "/prod/pods"
  retention_in_days = 30
  tags              = local.tags
}

resource "aws_ecr_repository" "apps" {
  name = "apps"
  tags = local.tags

  image_scanning_configuration {
    scan_on_push = true
  }
}

resource "aws_sns_topic" "alerts" {
  name = "prod-alerts"
  tags = local.tags
}

resource "aws_ssm_parameter" "vpc_id" {
  name  = "/prod/vpc-id"
  type  = "String"
  value = aws_vpc.main.id
  tags  = local.tags
}

resource "aws_launch_template" "nodes" {
  name                   = "prod-nodes"
  vpc_security_group_ids = [aws_security_group.nodes.id]

  block_device_mappings {
    device_name = "/dev/xvda"

    ebs {
      volume_size = 100
      volume_type = "gp3"
      encrypted   = true
    }
  }

  metadata_options {
    http_tokens                 = "required"
    http_put_response_hop_limit = 2
  }
}

resource "aws_eks_node_group" "general" {
  cluster_name    = "prod"
  node_group_name = "general"
  node_role_arn   = aws_iam_role.nodes.arn
  subnet_ids      = [for subnet in aws_subnet.nodes : subnet.id]
  instance_types  = ["m6i.large"]
  labels          = { tier = "apps" }
  tags            = local.tags

  launch_template {
    id      = aws_launch_template.nodes.id
    version = aws_launch_template.nodes.latest_version
  }

  scaling_config {
    min_size     = var.min_size
    desired_size = var.desired_size
    max_size     = var.max_size
  }

  lifecycle {
    ignore_changes = [scaling_config[0].desired_size]
  }
}
