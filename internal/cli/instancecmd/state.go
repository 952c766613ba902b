package instancecmd

import (
	"fmt"
	"os"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/tffile"
	"terraform.local/nubes/internal/tosca/deploy"
	"terraform.local/nubes/internal/tosca/nubes"
)

// managedIn lists the instances that a Terraform state, or a TOSCA state folder, manages.
func managedIn(path string, services *catalog.Catalog) (uids []string, err error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return deployedIn(path, services)
	}
	resources, err := tffile.ReadState(path)
	for _, resource := range resources {
		// The id of a setting is that of its instance, which it does not manage.
		if t := services.ResourceType(resource.Type); !strings.HasPrefix(resource.Type, catalog.TypePrefix) || t != nil && t.Kind != catalog.InstanceType {
			continue
		}
		for _, instance := range resource.Instances {
			uids = append(uids, instance.Text("id"))
		}
	}
	return uids, err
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
