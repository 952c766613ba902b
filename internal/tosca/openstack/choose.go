package openstack

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"terraform.local/nubes/internal/tosca/value"
)

// inventory is what a project can use.
type inventory struct {
	flavors  []flavor
	images   []image
	networks []network
}

type flavor struct {
	choice
	cpus, memoryMiB, diskGiB int
}

type image struct {
	choice
	Distribution string `json:"distribution,omitempty"`
	AdminUser    string `json:"admin_user,omitempty"`
	MinMemoryMiB int    `json:"min_memory,omitempty"`
	MinDiskGiB   int    `json:"min_disk,omitempty"`

	version, architecture string
	public, snapshot      bool
	created               time.Time
}

type network struct {
	choice
	external bool
}

// sizeWanted and osWanted say what is asked. A Name, which may also be an id, settles it.
type sizeWanted struct {
	Name      string `json:"name,omitempty"`
	CPUs      int    `json:"cpus"`
	MemoryMiB int    `json:"memory"`
	DiskGiB   int    `json:"disk"`
}

type osWanted struct {
	Name         string `json:"name,omitempty"`
	Distribution string `json:"distribution,omitempty"`
	Version      string `json:"version,omitempty"`
	Architecture string `json:"architecture,omitempty"`
}

// choose answers the inputs of a job, and reports everything that does not fit.
func (has inventory) choose(inputs map[string]any, earlier record) (record, error) {
	var faults []error
	text := func(name string) string { return value.Text(inputs[name]) }
	count := func(name, unit, fallback string) int {
		v, err := value.Call(value.Convert, value.Const(cmp.Or(text(name), fallback)), value.Const(unit))
		number, _ := strconv.Atoi(v.Text())
		faults = append(faults, err)
		return number
	}
	r := record{Version: recordVersion, Flavor: earlier.Flavor, Image: earlier.Image}
	r.System = osWanted{text("image"), strings.ToLower(cmp.Or(text("distribution"), text("os_type"), "linux")), text("release"), architecture(text("architecture"))}
	if r.System.Name != "" {
		r.System = osWanted{Name: r.System.Name}
	}
	var err error
	if r.System != earlier.System {
		r.Image, err = has.image(r.System, earlier.Image.ID)
		faults = append(faults, err)
	}
	cpus, _ := strconv.Atoi(cmp.Or(text("cpus"), "1"))
	r.Size = sizeWanted{text("flavor"), cpus, max(count("memory", "MiB", "1 GiB"), r.Image.MinMemoryMiB), max(count("disk", "GiB", "0 B"), r.Image.MinDiskGiB)}
	if r.Size != earlier.Size {
		r.Flavor, err = has.flavor(r.Size)
		faults = append(faults, err)
	}
	name := cmp.Or(text("network"), text("network_name"), private)
	if inputs["floating"] == true {
		r.Pool, err = has.network(cmp.Or(text("pool"), public), earlier.Pool.ID, "the input pool")
		faults = append(faults, err)
		if name == public {
			name = private
		}
	}
	r.Network, err = has.network(name, earlier.Network.ID, "endpoint.network_name, or the input network")
	return r, errors.Join(append(faults, err)...)
}

func (c choice) isCalled(name string) bool { return c.Name == name || c.ID == name }

func where[T any](all []T, fits func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !fits(item) })
}

// listed says what the cloud has, at the end of an error.
func listed[T fmt.Stringer](all []T) string {
	const most = 60
	if len(all) == 0 {
		return "The cloud has none"
	}
	lines := []string{"The cloud has:"}
	for _, item := range all[:min(len(all), most)] {
		lines = append(lines, item.String())
	}
	if len(all) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(all)-most))
	}
	return strings.Join(lines, "\n    ")
}

func (f flavor) String() string {
	return fmt.Sprintf("%s: %d CPUs, %d MiB, %d GiB of disk", f.Name, f.cpus, f.memoryMiB, f.diskGiB)
}

func (has inventory) flavor(w sizeWanted) (choice, error) {
	all := slices.SortedFunc(slices.Values(has.flavors), func(a, b flavor) int {
		return cmp.Or(cmp.Compare(a.cpus, b.cpus), cmp.Compare(a.memoryMiB, b.memoryMiB), cmp.Compare(a.diskGiB, b.diskGiB), cmp.Compare(a.Name, b.Name))
	})
	for _, f := range all {
		// A flavor with no disk is for servers that boot from a volume.
		if w.Name != "" && f.isCalled(w.Name) || w.Name == "" && f.cpus >= w.CPUs && f.memoryMiB >= w.MemoryMiB && f.diskGiB >= max(w.DiskGiB, 1) {
			return f.choice, nil
		}
	}
	if w.Name != "" {
		return choice{}, fmt.Errorf("there is no flavor %q. %s", w.Name, listed(all))
	}
	return choice{}, fmt.Errorf("no flavor has %d CPUs, %d MiB and %d GiB of disk; ask for less, or give the input flavor. %s", w.CPUs, w.MemoryMiB, w.DiskGiB, listed(all))
}

func (i image) String() string {
	if i.Distribution == "" {
		return i.Name
	}
	return fmt.Sprintf("%s: %s", i.Name, strings.TrimSpace(i.Distribution+" "+i.version))
}

// distributions stand for "linux", the most wanted first. Their cloud images have these accounts.
var distributions = []struct{ name, user string }{
	{"ubuntu", "ubuntu"}, {"debian", "debian"}, {"rocky", "rocky"}, {"almalinux", "almalinux"}, {"centos", ""}, {"fedora", "fedora"}, {"cirros", "cirros"},
}

// user returns the account that gets the server's key, or "".
func (i image) user() string {
	for _, d := range distributions {
		if i.is(d.name) {
			return cmp.Or(i.AdminUser, d.user)
		}
	}
	return i.AdminUser
}

func (i image) is(distribution string) bool {
	if i.Distribution != "" {
		return strings.EqualFold(i.Distribution, distribution)
	}
	return regexp.MustCompile(`(?i)(^|[^a-z])` + regexp.QuoteMeta(distribution) + `(linux)?($|[^a-z])`).MatchString(i.Name)
}

var (
	architectureInName = regexp.MustCompile(`(?i)x86[_-]64|amd64|aarch64|arm64|ppc64le|s390x`)
	versionInName      = regexp.MustCompile(`\d+(\.\d+)*`)
)

func architecture(name string) string {
	return strings.NewReplacer("amd64", "x86_64", "x86-64", "x86_64", "arm64", "aarch64").Replace(strings.ToLower(name))
}

// release returns the numbers of the image's version.
func (i image) release() []int {
	return numbers(versionInName.FindString(cmp.Or(i.version, architectureInName.ReplaceAllString(i.Name, ""))))
}

func numbers(version string) (all []int) {
	for part := range strings.SplitSeq(versionInName.FindString(version), ".") {
		number, _ := strconv.Atoi(part)
		all = append(all, number)
	}
	// TOSCA has to write 12 as 12.0, and writes "any" as 0.0.
	for len(all) > 0 && all[len(all)-1] == 0 {
		all = all[:len(all)-1]
	}
	return all
}

func (i image) fits(distribution string, w osWanted) bool {
	built := architecture(cmp.Or(i.architecture, architectureInName.FindString(i.Name), "x86_64"))
	wanted, release := numbers(w.Version), i.release()
	return !i.snapshot && i.is(distribution) && built == cmp.Or(w.Architecture, "x86_64") && slices.Equal(wanted, release[:min(len(wanted), len(release))])
}

// image returns the best one that fits: the one in use, or else by its properties rather than its name, the operator's
// rather than a user's, and the newest.
func (has inventory) image(w osWanted, inUse string) (image, error) {
	found, names := where(has.images, func(i image) bool { return w.Name != "" && i.isCalled(w.Name) }), []string{w.Distribution}
	if w.Distribution == "linux" {
		for _, d := range distributions {
			names = append(names, d.name)
		}
		names = append(names[1:], "linux")
	}
	for ; w.Name == "" && len(found) == 0 && len(names) > 0; names = names[1:] {
		found = where(has.images, func(i image) bool { return i.fits(names[0], w) })
	}
	if len(found) == 0 {
		all := slices.SortedFunc(slices.Values(has.images), func(a, b image) int { return cmp.Compare(a.Name, b.Name) })
		if w.Name != "" {
			return image{}, fmt.Errorf("there is no image %q. %s", w.Name, listed(all))
		}
		wanted := strings.Join(strings.Fields(w.Distribution+" "+w.Version+" "+w.Architecture), " ")
		return image{}, fmt.Errorf("no image is %s; change the capability os, or give the input image. %s", wanted, listed(all))
	}
	rank := func(i image) []int {
		flags := make([]int, 3)
		for n, set := range []bool{i.ID == inUse, i.Distribution != "", i.public} {
			if set {
				flags[n] = 1
			}
		}
		return slices.Concat(flags, i.release())
	}
	return slices.MaxFunc(found, func(a, b image) int { return cmp.Or(slices.Compare(rank(a), rank(b)), a.created.Compare(b.created)) }), nil
}

// TOSCA's names for the usual networks.
const (
	private = "PRIVATE"
	public  = "PUBLIC"
)

func (n network) String() string {
	if n.external {
		return fmt.Sprintf("%s (%s), external", n.Name, n.ID)
	}
	return fmt.Sprintf("%s (%s)", n.Name, n.ID)
}

// network returns the one of a name. PRIVATE and PUBLIC mean the one that is so called, or else the only one of that kind.
func (has inventory) network(name, inUse, setting string) (choice, error) {
	found := where(has.networks, func(n network) bool { return n.isCalled(name) })
	if len(found) == 0 && (name == private || name == public) {
		found = where(has.networks, func(n network) bool { return n.external == (name == public) })
		if called := where(found, func(n network) bool { return strings.EqualFold(n.Name, name) }); len(called) > 0 {
			found = called
		}
	}
	if i := slices.IndexFunc(found, func(n network) bool { return n.ID == inUse }); i >= 0 || len(found) == 1 {
		return found[max(i, 0)].choice, nil
	}
	return choice{}, fmt.Errorf("%d networks fit %q; give the name or id of one in %s. %s", len(found), name, setting, listed(has.networks))
}
