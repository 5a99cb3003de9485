# Creating the task sends a test notice, so the server must be up, with this key.
resource "tfe_organization_run_task" "this" {
  organization        = var.organization
  name                = var.name
  description         = "Refuses plans that would break or shrink Kubernetes node groups."
  url                 = "${trimsuffix(var.server_url, "/")}/v1/run-task"
  enabled             = var.enabled
  hmac_key_wo         = var.hmac_key
  hmac_key_wo_version = var.hmac_key_version
}

# post_plan tells the author. pre_apply catches a plan that went stale awaiting approval.
resource "tfe_workspace_run_task" "this" {
  for_each = var.workspaces

  workspace_id      = each.value.id
  task_id           = tfe_organization_run_task.this.id
  enforcement_level = coalesce(each.value.enforcement_level, var.enforcement_level)
  stages            = ["post_plan", "pre_apply"]
}
