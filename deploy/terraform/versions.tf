# These are the first to take the HMAC key without storing it.
terraform {
  required_version = ">= 1.11"

  required_providers {
    tfe = {
      source  = "hashicorp/tfe"
      version = ">= 0.75"
    }
  }
}
