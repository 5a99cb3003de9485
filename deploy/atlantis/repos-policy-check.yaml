# Server-side config for Atlantis v0.26 and later, where an owner may override
# a refusal with `atlantis approve_policies`:
#   atlantis server --enable-policy-checks --repo-config repos-policy-check.yaml
repos:
  - id: /.*/
    workflow: nodebounds
    policy_check: true
    custom_policy_check: true
    # A pull request that could choose its workflow could drop the check.
    allowed_overrides: []
    allow_custom_workflows: false

policies:
  # Lets an approval outlast a new plan with the same findings. An Atlantis
  # that does not know the key refuses the file.
  # sticky_policy_approvals: true
  owners:
    users:
      - replace-with-a-user-name
  policy_sets:
    # Atlantis requires a path, and a custom check does not read it.
    - name: nodebounds
      path: /dev/null
      source: local

workflows:
  nodebounds:
    policy_check:
      steps:
        # Atlantis judges the text, so this must be the only step that prints,
        # and must say FAIL even when the client is missing.
        - run: |
            nodebounds-atlantis --policy-check 2>/dev/null ||
              echo "FAIL  nodebounds-atlantis did not run"
            sha256sum <"$PLANFILE" >"$PLANFILE.checked"
    apply:
      steps:
        # Atlantis skips the policy stage when another project's plan errors,
        # and then takes this project as cleared; and its S3 plan store loses
        # the mark. Such a plan is checked now. A refused one is removed because
        # v0.26 to v0.32 ignore a step's exit status in this mode.
        - run: |
            sha256sum <"$PLANFILE" | grep -qxFf "$PLANFILE.checked" 2>/dev/null && exit
            nodebounds-atlantis && exit
            echo "ERROR  no policy check of this plan is on record: run atlantis plan again"
            rm -f "$PLANFILE"
            exit 1
        - apply
