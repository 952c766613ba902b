package lifecycle

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/sandbox"
)

// nested are types whose examples have something inside something else.
var nested = []string{
	"postgres_database", "kafka_user", "k8s_openbao_secrets", "k8s_openbao_policy", "mariadb_user", "clickhouse_user", "vc_vm_v3", "vc_nsxt_snat",
	"dnsrecord", "zones_v2_record", "s3bucket", "s3_sub_user", "llm_ai_secrets", "akhq", "gitea", "vc_vdc_group_vdc",
}

func randomPolicy(dice *rand.Rand) plan.Policy {
	return pick(dice, []plan.Policy{{}, {}, deleting, deleting, deleting, deleting, keeping, {KeepData: true}, {NoSuspend: true}})
}

func randomStack(dice *rand.Rand) (f file) {
	for range 1 + dice.IntN(2) {
		for _, b := range exampleOf(services.ResourceType(pick(dice, nested))) {
			if f.find(b.address) == nil {
				f = append(f, block{b.address, flagged(b.Desired, randomPolicy(dice))})
			}
		}
	}
	return f
}

// needs reports whether a block refers to an address.
func (b block) needs(address string) bool {
	return b.Parent.Text == "@"+address || slices.Contains(slices.Collect(maps.Values(b.Values)), plan.Text("@"+address))
}

// without takes a block out of a file, with all that refer to it.
func (f file) without(address string) file {
	rest := slices.DeleteFunc(slices.Clone(f), func(b block) bool { return b.address == address })
	for _, b := range f {
		if b.needs(address) {
			rest = rest.without(b.address)
		}
	}
	return rest
}

// exists reports whether the cloud still has a recorded object, and the status of its instance.
func (w *world) exists(record *plan.Record) (bool, sandbox.Status) {
	instance, found := w.Instance(record.UID)
	if kind := record.Type.Subresource; kind != nil && found {
		found = w.truth()[instance.Name+"/"+kind.Name+"/"+record.Object().Name] != nil
	}
	return found && instance.Status != sandbox.Deleted, instance.Status
}

// removeAtRandom makes a stack, removes or replaces some of it, and checks the fate of every object. It returns how many went.
func removeAtRandom(w *world, dice *rand.Rand) (gone int) {
	f, pr := randomStack(dice), w.project()
	pr.settle(f)
	records, victim := maps.Clone(pr.records), pick(dice, f)
	for address, record := range records {
		if there, _ := w.exists(record); !there {
			w.t.Fatalf("%s was never there", address)
		}
	}
	// Flags that are in the file but not applied may only protect.
	if dice.IntN(3) == 0 {
		edited := pick(dice, f)
		edited.Policy = randomPolicy(dice)
		w.must(second(pr.plan(w.run(), f)))
		records[edited.address] = under(records[edited.address].Policy.Safer(edited.Policy), records[edited.address])
	}
	var err error
	clear(pr.said)
	way := pick(dice, []string{"destroy", "destroy", "drop", "rename", "replace"})
	switch way {
	case "destroy":
		err = pr.apply(w.run(), nil)
	case "drop":
		err = pr.apply(w.run(), f.without(victim.address))
	case "rename":
		if victim.Type.Kind == catalog.InstanceType {
			victim.Name.Text += "-2"
		} else if key := victim.Type.Key; len(key) > 0 && !key[0].IsReference() {
			victim.Values[key[0].Path] = plan.Text("another")
		}
		err = pr.apply(w.run(), f)
	case "replace":
		err = pr.replace(f, victim)
	}

	story := fmt.Sprintf("after a %s of %s (error: %v)", way, victim.address, err)
	// An apply saves the flags of the file before it comes to later objects.
	asked := func(address string) bool {
		return records[address].Policy.Delete || way != "destroy" && f.find(address).Policy.Delete
	}
	for _, b := range f {
		record := records[b.address]
		there, status := w.exists(record)
		says := func(code plan.Code, words string) bool {
			return slices.ContainsFunc(pr.said[b.address], func(p *plan.Problem) bool { return p.Code == code && strings.Contains(p.Text, words) })
		}
		if there {
			if status != sandbox.Running && b.Type.Kind == catalog.InstanceType && says(plan.Stays, "as it is") {
				w.t.Errorf("%s, %s is %s, though it was said to stay as it is", story, b.address, status)
			}
			continue
		}
		gone++
		covered := asked(b.address) || b.Type.Kind == catalog.SubresourceType && slices.ContainsFunc(f, func(holder block) bool {
			holds := b.Parent.Text == "@"+holder.address ||
				holder.Parent == b.Parent && holder.Type.Subresource != nil && holder.Type.Subresource.Contains[b.Type.Subresource.Name] != ""
			return holds && asked(holder.address)
		})
		switch {
		case record.Policy.Protects(b.Type) && b.Policy.Protects(b.Type):
			w.t.Errorf("%s, %s is gone in spite of %+v", story, b.address, record.Policy)
		case b.Type.HoldsData() && !covered:
			w.t.Errorf("%s, %s is gone with its data, and no delete_on_destroy covered it", story, b.address)
		case says(plan.Stays, ""), says(plan.OnlySuspended, ""):
			w.t.Errorf("%s, %s is gone, though the apply said: %v", story, b.address, pr.said[b.address])
		}
	}
	return gone
}

// replace does as the CLIs do when they are told to: they remove what refers to an object, then that, and make them again.
func (pr *project) replace(f file, victim block) error {
	p, rest := pr.run(), f.without(victim.address)
	if _, err := pr.plan(p, f); err != nil {
		return err
	}
	if _, err := p.plan(edited(resolve(victim.Desired, pr.records), func(d *plan.Desired) { d.Replaces = true }), nil); err != nil {
		return err
	}
	pr.records[victim.address].Replacement = &plan.Replacement{}
	p = pr.run()
	for _, address := range pr.dropped(rest) {
		told := len(pr.warnings)
		if err := p.remove(pr.records[address]); err != nil {
			return err
		}
		pr.said[address] = slices.Clone(pr.warnings[told:])
		pr.store(address, nil)
	}
	said := maps.Clone(pr.said)
	defer func() { pr.said = said }()
	return pr.apply(pr.run(), f)
}

func removeAtRandomOften(t *testing.T, firstSeed, seeds uint64) {
	t.Parallel()
	gone := 0
	for seed := firstSeed; seed < firstSeed+seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			inWorld(t, sandbox.Options{Quirks: []sandbox.Quirk{sandbox.PoweredOffMachines}}, func(w *world) {
				gone += removeAtRandom(w, rand.New(rand.NewPCG(seed, 0)))
			})
		})
	}
	if gone == 0 {
		t.Error("nothing was ever removed")
	}
}

func TestNoDataGoesUnaskedAndNothingThatIsSaidToStayGoes(t *testing.T) {
	removeAtRandomOften(t, 0, 100)
}
