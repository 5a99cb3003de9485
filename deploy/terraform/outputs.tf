output "task_id" {
  description = "For attaching the task elsewhere."
  value       = tfe_organization_run_task.this.id
}
