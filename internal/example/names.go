package example

import (
	"cmp"
	"strings"

	"terraform.local/nubes/internal/catalog"
)

// InstanceName is the resource_name in the example of a service.
func InstanceName(service *catalog.Service) string { return instanceName(service, Label) }

// ObjectName is the name by which the object in the example of a subresource is imported.
// Where the platform chooses the name, it is a placeholder such as BACKUP_NAME.
func ObjectName(c *catalog.Catalog, sub *catalog.Subresource) string {
	if sub.NamedByPlatform() {
		return sub.NameForm()
	}
	v := values{given: loadSamples().Types[sub.Service.Name+"_"+sub.Name].Values}
	key := catalog.Values{}
	for _, param := range sub.Key {
		if service, label := v.referent(c, param); service != nil {
			key[param.Path] = instanceName(service, label)
		} else {
			key[param.Path] = v.text(param)
		}
	}
	return sub.NameFor(key)
}

// referent is the instance that a reference names in the example. The service is nil if it names none.
func (v values) referent(c *catalog.Catalog, param *catalog.Param) (service *catalog.Service, label string) {
	if !param.IsReference() && !param.IsUUID() {
		return nil, ""
	}
	name, label, _ := strings.Cut(v.given[param.Path], ".")
	return cmp.Or(c.Service(name), c.ServiceByID(param.RefServiceID)), cmp.Or(label, Label)
}
