variable "organization" {
  description = "The HCP Terraform or Terraform Enterprise organization."
  type        = string
  nullable    = false
}

variable "server_url" {
  description = "Where nodebounds is served, such as https://nodebounds.example.com."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^https://[^/?#]+[^?#]*$", var.server_url)) && !strcontains(var.server_url, "/v1/run-task")
    error_message = "server_url must start with https://, and leave out /v1/run-task."
  }
}

variable "hmac_key" {
  description = "A key that the server has too. It is kept out of the plan and the state."
  type        = string
  nullable    = false
  sensitive   = true
  ephemeral   = true

  validation {
    condition     = var.hmac_key != "" && var.hmac_key == trimspace(var.hmac_key)
    error_message = "hmac_key must not be empty, or start or end with white space. Wrap file() in trimspace()."
  }
}

variable "hmac_key_version" {
  description = "Raise it to send a changed hmac_key. Terraform cannot see that change by itself."
  type        = number
  nullable    = false
  default     = 1
}

variable "workspaces" {
  description = "The workspaces to gate, under keys of your choice. Each may have its own enforcement level."
  type = map(object({
    id                = string
    enforcement_level = optional(string)
  }))
  nullable = false
  default  = {}

  validation {
    condition     = alltrue([for workspace in var.workspaces : startswith(workspace.id, "ws-")])
    error_message = "A workspace's id starts with ws-. It is not its name."
  }

  validation {
    condition = alltrue([
      for workspace in var.workspaces :
      contains(["advisory", "mandatory"], coalesce(workspace.enforcement_level, "advisory"))
    ])
    error_message = "A workspace's enforcement_level must be advisory or mandatory."
  }
}

variable "enforcement_level" {
  description = "For workspaces that set none: advisory warns, mandatory stops the run."
  type        = string
  nullable    = false
  default     = "advisory"

  validation {
    condition     = contains(["advisory", "mandatory"], var.enforcement_level)
    error_message = "enforcement_level must be advisory or mandatory."
  }
}

variable "name" {
  description = "The task's name in the organization."
  type        = string
  nullable    = false
  default     = "nodebounds"

  validation {
    condition     = can(regex("^[A-Za-z0-9_-]+$", var.name))
    error_message = "name may hold only letters, digits, - and _."
  }
}

variable "enabled" {
  description = "False skips the task in every workspace, and keeps the attachments."
  type        = bool
  nullable    = false
  default     = true
}
