package acceptance

import (
	"fmt"
	"testing"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/tftest"
)

func TestAccDummy(t *testing.T) {
	t.Parallel()
	const address = "nubes_dummy.test"
	s := newStand(t)
	w := tftest.New(t, tftest.AnyCLI(t), "")
	w.UseStand()
	configure := func(arguments string) {
		w.Config(fmt.Sprintf(`resource "nubes_dummy" "test" {
  resource_name  = "%slife"
  resource_realm = %q
  arr            = jsonencode(["test"])
  bodymessage    = "hello"
  %s
}`, s.prefix, s.realm, arguments))
	}

	t.Log("create")
	configure("where_fail = 2")
	w.Apply()
	uid := w.Resource(address).Text("id")
	s.want(uid, deck.PhaseRunning)
	if got, err := s.Secret(s.ctx, uid, "bodymessage"); got != "hello" {
		t.Errorf("the vault gave %q, %v", got, err)
	}
	if got := w.Resource(address).Text("vault_secrets.bodymessage"); got != "" {
		t.Errorf("state holds the vault's copy of a value that may be write-only: %q", got)
	}

	t.Log("a failed job is an error")
	configure("fail_in_progress = true")
	w.ApplyFails().WantError(t, uid)

	t.Log("modify keeps what the configuration leaves out")
	configure("fail_in_progress = false\nduration_ms = 5")
	w.Apply()
	if params := s.idle(uid).Params; catalog.Text(params["durationMs"]) != "5" || catalog.Text(params["whereFail"]) != "2" {
		t.Errorf("the stand has %v", params)
	}

	t.Log("destroy suspends, and adopting resumes")
	w.Destroy()
	s.want(uid, deck.PhaseSuspended)
	configure("adopt_existing_on_create = true")
	w.Apply()
	s.want(uid, deck.PhaseRunning)

	t.Log("import by name")
	w.Succeeds(w.Run("state", "rm", address))
	w.Import(address, s.prefix+"life")
	configure("delete_on_destroy = true")
	w.Apply()
	if got := w.Resource(address).Text("id"); got != uid {
		t.Errorf("state holds %s, want %s", got, uid)
	}

	t.Log("delete")
	w.Destroy()
	if left := s.own(); len(left) > 0 {
		t.Errorf("%s is left", left[0].Describe())
	}
}
