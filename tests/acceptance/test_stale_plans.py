"""A plan that is out of date looks harmless. With --live it is refused, and rightly."""

from acceptance.scenarios import ALL
from acceptance.scenarios.asg import workers


def errors(answer):
    return [each["rule"] for each in answer.json["findings"] if each["severity"] == "error"]


def run_task(server, tfc, plan, stage):
    run = tfc.new_run(plan, stage=stage)
    assert server.notify(run.notice).status == 200
    return run.wait()


def assert_refused(server, tfc, plan):
    answer = server.check(plan)
    assert (answer.status, errors(answer)) == (422, ["live-size-moved"])
    result = run_task(server, tfc, plan, "pre_apply")
    assert result.status == "failed"
    assert "live-size-moved" in result.message


def test_a_saved_plan_is_refused_once_the_group_has_grown(stage, tfc, server, live_server):
    plan = stage.play(ALL["ignored-bounds-contain-live"])
    assert live_server.check(plan).status == 200
    assert run_task(live_server, tfc, plan, "post_plan").status == "passed"

    stage.cloud.resize("general", (3, 9, 9))

    assert server.check(plan).status == 200
    assert_refused(live_server, tfc, plan)
    assert stage.terraform.apply_saved() == {}
    assert stage.cloud.sizes()["general"].desired == 6


def test_planning_again_is_a_way_out(stage, live_server):
    stale = stage.play(ALL["ignored-bounds-contain-live"])
    stage.cloud.resize("general", (3, 9, 9))
    assert live_server.check(stale).status == 422

    assert live_server.check(stage.terraform.plan()).status == 200
    assert stage.terraform.apply_saved() == {}
    assert stage.cloud.sizes() == {"general": (2, 9, 12)}


def test_a_plan_made_without_a_refresh_is_refused(stage, tfc, server, live_server):
    plan = stage.play(ALL["no-refresh-hides-growth"])
    assert stage.cloud.sizes()["general"].desired == 9

    assert server.check(plan).status == 200
    assert_refused(live_server, tfc, plan)
    assert stage.terraform.apply_saved() == {}
    assert stage.cloud.sizes()["general"].desired == 6


def test_an_auto_scaling_group_that_grows_past_the_planned_maximum(stage, tfc, live_server):
    stage.prepare(ALL["asg-min-above-live-ignored"])
    stage.terraform.write(workers(3, 6, 7))
    plan = stage.terraform.plan()
    assert live_server.check(plan).status == 200

    stage.cloud.resize("workers", (3, 9, 9))

    assert_refused(live_server, tfc, plan)
    assert stage.terraform.apply_saved() == {}
    assert stage.cloud.sizes() == {"workers": (3, 7, 7)}
