package openstack

import (
	"fmt"
	"strings"
	"testing"
)

func named(name string) choice { return choice{"id of " + name, name} }

func cloud() inventory {
	return inventory{
		flavors: []flavor{
			{named("large"), 4, 8192, 80}, {named("diskless"), 1, 1024, 0}, {named("small"), 1, 2048, 20}, {named("medium"), 2, 4096, 40},
		},
		images: []image{
			{choice: named("jammy"), Distribution: "ubuntu", version: "22.04"},
			{choice: named("noble"), Distribution: "Ubuntu", version: "24.04"},
			{choice: named("noble on arm"), Distribution: "ubuntu", version: "24.04", architecture: "aarch64"},
			{choice: named("a backup"), Distribution: "ubuntu", version: "26.04", snapshot: true},
			{choice: named("debian-12-amd64")},
			{choice: named("Debian 13 (x86_64)"), MinMemoryMiB: 4096},
		},
		networks: []network{{named("internet"), true}, {named("private"), false}, {named("lab"), false}},
	}
}

func TestChoose(t *testing.T) {
	type inputs = map[string]any
	for _, c := range []struct {
		inputs inputs
		want   string
	}{
		{inputs{}, "small, noble, private, "},
		{inputs{"cpus": 2, "memory": "4 GB"}, "medium, noble, private, "},
		{inputs{"disk": "41 GB", "network_name": "lab"}, "large, noble, lab, "},
		{inputs{"distribution": "ubuntu", "release": "22.04"}, "small, jammy, private, "},
		{inputs{"architecture": "arm64"}, "small, noble on arm, private, "},
		{inputs{"os_type": "linux", "distribution": "debian", "release": "12.0"}, "small, debian-12-amd64, private, "},
		{inputs{"os_type": "Debian"}, "medium, Debian 13 (x86_64), private, "},
		{inputs{"network_name": "PUBLIC"}, "small, noble, internet, "},
		{inputs{"network_name": "PUBLIC", "floating": true}, "small, noble, private, internet"},
		{inputs{"cpus": 9, "flavor": "diskless", "os_type": "plan9", "image": "id of a backup", "network_name": "none", "network": "lab"}, "diskless, a backup, lab, "},
	} {
		r, err := cloud().choose(c.inputs, record{})
		if got := strings.Join([]string{r.Flavor.Name, r.Image.Name, r.Network.Name, r.Pool.Name}, ", "); got != c.want || err != nil {
			t.Errorf("%v: want %q, have %q, %v", c.inputs, c.want, got, err)
		}
	}
}

func TestEverythingThatDoesNotFitIsListed(t *testing.T) {
	_, err := cloud().choose(map[string]any{"cpus": 8, "distribution": "ubuntu", "release": "20.04", "network_name": "dmz"}, record{})
	for _, part := range []string{"no flavor has 8 CPUs", "large: 4 CPUs", "no image is ubuntu 20.04", "jammy: ubuntu 22.04", `0 networks fit "dmz"`, "lab ("} {
		if !strings.Contains(fmt.Sprint(err), part) {
			t.Errorf("want %q in: %v", part, err)
		}
	}
}

// A server would be replaced for another image, and restarted for another flavor.
func TestChoicesOutliveChangesInTheCloud(t *testing.T) {
	has := cloud()
	first, _ := has.choose(nil, record{})
	has.flavors = append(has.flavors, flavor{named("tiny"), 1, 1024, 5})
	has.images = append(has.images, image{choice: named("newer"), Distribution: "ubuntu", version: "26.04"})
	has.networks = append(has.networks, network{choice{"another id", "private"}, false})
	for _, inputs := range []map[string]any{nil, {"distribution": "ubuntu"}} {
		r, err := has.choose(inputs, first)
		if r.Flavor != first.Flavor || r.Image.ID != first.Image.ID || r.Network != first.Network || err != nil {
			t.Errorf("%v: was %+v, is %+v, %v", inputs, first, r, err)
		}
	}
}
