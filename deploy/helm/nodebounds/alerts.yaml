# Prometheus reads this file as it is. The chart narrows each metric to its own
# release by adding a selector, so write none here.
groups:
  - name: nodebounds
    rules:
      - alert: NodeboundsDown
        expr: absent(nodebounds_build_info)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No nodebounds server can be scraped.
          description: Runs that depend on it are blocked. Restore it, or make the check advisory.
      - alert: NodeboundsVerdictLost
        expr: increase(nodebounds_callback_failures_total[15m]) > 0
        labels: {severity: critical}
        annotations:
          summary: A run task's verdict never reached the platform.
          description: A run is waiting. Its task line in the log has the run and the callback_cause.
      - alert: NodeboundsReloadFailing
        expr: nodebounds_reload_failing == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The changed {{ $labels.subject }} cannot be loaded.
          description: The last good one is in use, and the next start will fail. The log has the cause.
      - alert: NodeboundsCertificateExpiring
        expr: nodebounds_certificate_expiry_timestamp_seconds - time() < 7 * 86400
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The server's certificate expires within a week, or has expired.
          description: Replace its files, or restart a server whose certificate is self-signed.
      - alert: NodeboundsLogIncomplete
        expr: increase(nodebounds_log_dropped_lines_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: Lines are missing from the log.
          description: The audit trail has a gap. Check whatever reads the server's standard error.
