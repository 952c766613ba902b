package lifecycle

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/sandbox"
)

func pick[T any](dice *rand.Rand, among []T) T { return among[dice.IntN(len(among))] }

// otherTexts has, by code, a pattern for a value that the spec gives no hint of.
var otherTexts = map[string]string{
	"accessIpList": `["192.0.2.%d"]`, "accessPortList": `[{"port":"80%d","type":"tcp"}]`, "gitPath": "https://git.example.com/app-%d.git", "healthPath": "/health%d",
	"mainDns": "192.0.2.%d", "secondDns": "192.0.2.%d", "recordInput": "192.0.2.%d", "registryPath": "images.example.com/app:%d", "schedule": "%d 3 * * *",
	"records": `[{"recordName":"r%d","recordType":"A","recordInput":"192.0.2.1","recordTTL":300}]`, "storageConfig": `[{"name":"SSD","size":3%d0}]`,
	"workerConfiguration": `[{"groupName":"workers","sizingPolicy":"my-sizing-policy","sizingDisk":6%d,"count":2}]`, "bodymessage": "secret-%d", "secret": "secret-%d",
	"internalPortAccess": "80%d", "cpu": "7%d", "vIPConfigure": `[{"name":"internet-no-antiddos-v1","count":%d}]`,
}

// another returns a value other than the present one, or "" if it knows of none.
func another(dice *rand.Rand, leaf *catalog.Param, now string) string {
	n := 1 + dice.IntN(50)
	number, _ := strconv.Atoi(now)
	switch pattern := otherTexts[leaf.Code]; {
	case leaf.IsReference(), leaf.Momentary, leaf.Unused, strings.HasPrefix(leaf.Code, "fail"), strings.HasSuffix(leaf.Code, "IpSpace"):
	case leaf.Kind == catalog.Bool:
		return strconv.FormatBool(now != "true")
	case len(leaf.AtModify.Choices) > 1 && pattern == "":
		return pick(dice, leaf.AtModify.Choices)
	case leaf.Kind == catalog.Int:
		return strconv.Itoa(number + 1 + n%2)
	case pattern != "":
		return fmt.Sprintf(pattern, n)
	case leaf.AccessList:
		return fmt.Sprintf(`["192.0.2.%d/32"]`, n)
	case leaf.Kind == catalog.JSON && len(leaf.Members) == 0:
		return fmt.Sprintf(`{"KEY":"1234ABCD-0000-4000-8000-0000000000%02d"}`, n)
	}
	return ""
}

func asParams(leaf *catalog.Param, text string) sandbox.Params {
	if group, member, nested := strings.Cut(leaf.Path, "."); nested {
		return sandbox.Params{group: map[string]any{member: leaf.Encode(text)}}
	}
	return sandbox.Params{leaf.Code: leaf.Encode(text)}
}

// obstruct hides or reshapes a part of an instance's answers, and says how.
func (w *world) obstruct(dice *rand.Rand, record *plan.Record) string {
	if dice.IntN(2) == 0 {
		quirk := pick(dice, append(sandbox.Obstacles(), sandbox.OmittedSecrets, sandbox.TextValues))
		w.must(w.SetQuirkFor(record.UID, quirk, true))
		return string(quirk)
	}
	path := pick(dice, slices.Concat(record.Type.Service.Params, record.Type.Service.Params.Leaves())).Path
	how := pick(dice, []string{"dropped", "null", "renamed"})
	w.must(w.EditAnswer(record.UID, func(answer map[string]any) {
		holder, _ := answer["state"].(map[string]any)["params"].(map[string]any)
		code, member, nested := strings.Cut(path, ".")
		if nested {
			holder, _ = holder[code].(map[string]any)
			code = member
		}
		value, shown := holder[code]
		delete(holder, code)
		switch {
		case shown && how == "null":
			holder[code] = nil
		case shown && how == "renamed" && !nested:
			holder["old"+code] = value
		}
	}))
	return path + " " + how
}

// differing lists the leaves whose values do not mean the same.
func differing(service *catalog.Service, before, after catalog.Values) (paths []string) {
	for _, leaf := range service.Params.Leaves() {
		if a, b := before[leaf.Path], after[leaf.Path]; !leaf.Matches(a, b) || !leaf.Matches(b, a) {
			paths = append(paths, leaf.Path)
		}
	}
	return paths
}

// changeOneValue gives an instance random values, obstructs the answers, and changes one value. It reports whether that was done.
func changeOneValue(w *world, service *catalog.Service, dice *rand.Rand) (changed bool) {
	f, pr := exampleOf(service.Type()), w.project()
	own := f.last()
	if len(service.Settings) > 0 {
		// What a setting needs, the instance needs for the same value.
		f = exampleOf(services.ResourceType(service.Name + "_" + service.Settings[0].Name))
		f = f[:len(f)-1]
		own = &f[slices.IndexFunc(f, func(b block) bool { return b.address == own.address })]
	}
	pr.settle(f)
	uid, truth := pr.records[own.address].UID, func() catalog.Values { return w.truth()[own.Name.Text] }
	leaves := slices.DeleteFunc(service.Params.Leaves(), (*catalog.Param).CreateOnly)
	dice.Shuffle(len(leaves), func(i, j int) { leaves[i], leaves[j] = leaves[j], leaves[i] })
	// The console tells which values the platform takes.
	try := func(leaf *catalog.Param) (was, text string) {
		was = truth()[leaf.Path]
		text = another(dice, leaf, was)
		if leaf.RefServiceID > 0 {
			text = w.put(services.ServiceByID(leaf.RefServiceID).Name, fmt.Sprint("other-", len(w.Instances(""))), nil).UID
		}
		if text == "" || leaf.Matches(text, was) || leaf.Check(text) != nil || w.Run(uid, catalog.Modify, asParams(leaf, text)) != nil {
			return was, ""
		}
		return was, text
	}
	imports := dice.IntN(3) == 0
	for _, leaf := range leaves {
		if _, text := try(leaf); text != "" && (leaf.Sensitive() || own.Values[leaf.Path].IsKnown() || dice.IntN(2) == 0) {
			own.Values[leaf.Path] = plan.Text(text)
		}
	}
	before := truth()
	var target *catalog.Param
	var want string
	for _, target = range leaves {
		stored, _ := w.Instance(uid)
		if _, want = try(target); want != "" {
			w.must(w.SetParams(uid, sandbox.Params{strings.Split(target.Path, ".")[0]: nil}))
			w.must(w.SetParams(uid, stored.Params))
			break
		}
	}
	if want == "" {
		return false
	}
	pr.settle(f)
	if changes := differing(service, before, truth()); changes != nil {
		w.t.Fatalf("a file that agrees with the cloud changed %v", changes)
	}

	how := w.obstruct(dice, pr.records[own.address])
	if imports {
		pr.store(own.address, w.imported(service.Name, uid))
		own.Desired = desiredFor(pr.records[own.address])
	}
	own.Values[target.Path] = plan.Text(want)
	// Each refusal names a value to set, and setting it is the way on.
	for range len(service.Params.Leaves()) + 1 {
		err := pr.apply(w.run(), f)
		time.Sleep(time.Minute)
		after := truth()
		changes, story := differing(service, before, after), fmt.Sprintf("setting %s to %s with %s (imported: %t)", target.Path, want, how, imports)
		problems := plan.ProblemsOf(err)
		switch problem := append(problems, nil)[max(len(problems)-1, 0)]; {
		case slices.ContainsFunc(changes, func(path string) bool { return path != target.Path }), err != nil && changes != nil && how != string(sandbox.AlteredValues):
			w.t.Fatalf("%s changed %v, with the error %v\nfrom %v\n  to %v", story, changes, err, before, after)
		case err == nil && !target.Matches(want, after[target.Path]) && !target.Shared:
			// No client can tell what has become of a secret.
			if !target.Sensitive() {
				w.t.Fatalf("%s succeeded, and it is %s", story, after[target.Path])
			}
			return false
		case err == nil:
			return true
		case problem.Code == plan.NotApplied && strings.HasSuffix(how, "-values"),
			problem.Code == plan.ValueRefused && how == string(sandbox.UnknownShapes) && problem.Param == target.Path:
			return false
		case problem.Code != plan.MissingValue || !strings.Contains(problem.Text, service.Params.Label(problem.Param)):
			w.t.Fatalf("%s: %v", story, err)
		case service.Params.Find(problem.Param).Shared:
			return false
		case own.Values[problem.Param].IsKnown():
			w.t.Fatalf("%s asks for what is set: %v", story, err)
		default:
			own.Values = maps.Clone(own.Values)
			own.Values[problem.Param] = plan.Text(before[problem.Param])
		}
	}
	w.t.Fatalf("the refusals do not end")
	return false
}

func changeOneValueOfEachService(t *testing.T, firstSeed, seeds uint64) {
	t.Parallel()
	for _, service := range services.Services {
		if !service.Can(catalog.Modify) {
			continue
		}
		t.Run(service.Name, func(t *testing.T) {
			t.Parallel()
			changed := false
			for seed := firstSeed; seed < firstSeed+seeds; seed++ {
				t.Run(fmt.Sprint(seed), func(t *testing.T) {
					inWorld(t, sandbox.Options{}, func(w *world) {
						changed = changeOneValue(w, service, rand.New(rand.NewPCG(seed, uint64(service.ID)))) || changed
					})
				})
			}
			if !changed {
				t.Error("no value was ever changed")
			}
		})
	}
}

func TestAChangeOfOneValueChangesNoOtherWhateverTheAnswerHides(t *testing.T) {
	changeOneValueOfEachService(t, 0, 8)
}
