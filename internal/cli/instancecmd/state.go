package instancecmd

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/tosca/deploy"
	"terraform.local/nubes/internal/tosca/nubes"
)

const (
	stateVersion = 4
	maxStateMiB  = 256
)

// managedIn lists the instances that a Terraform state, or a TOSCA state folder, manages. A file that is not read in
// full is an error, since all that it holds would look forgotten.
func managedIn(path string, services *catalog.Catalog) (uids []string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return deployedIn(path, services)
	}
	var state struct {
		Version   int
		Resources []struct {
			Mode, Type string
			Instances  []struct{ Attributes struct{ ID any } }
		}
	}
	raw := &io.LimitedReader{R: file, N: maxStateMiB<<20 + 1}
	decoder := json.NewDecoder(transform.NewReader(raw, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	switch err := decoder.Decode(&state); {
	case raw.N == 0:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB; is it the right file?", path, maxStateMiB)
	case err != nil || state.Version != stateVersion || decoder.More():
		return nil, fmt.Errorf("%s is not one plain state in format %d; save one with \"terraform state pull\" or \"tofu state pull\"", path, stateVersion)
	}
	for _, resource := range state.Resources {
		// The id of a setting is that of its instance, which it does not manage.
		if t := services.ResourceType(resource.Type); resource.Mode != "managed" || !strings.HasPrefix(resource.Type, catalog.TypePrefix) || t != nil && t.Kind != catalog.InstanceType {
			continue
		}
		for _, instance := range resource.Instances {
			uids = append(uids, catalog.Text(instance.Attributes.ID))
		}
	}
	return uids, nil
}

func deployedIn(dir string, services *catalog.Catalog) ([]string, error) {
	state, err := deploy.Read(dir)
	if err != nil {
		return nil, err
	}
	if state.Empty() {
		return nil, fmt.Errorf("%s is a folder with no TOSCA deployment; name a state file, such as terraform.tfstate", dir)
	}
	return nubes.Instances(dir, services)
}
