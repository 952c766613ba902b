package openstack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	api "github.com/gophercloud/gophercloud/v2/openstack"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/flavors"
	"github.com/gophercloud/gophercloud/v2/openstack/config"
	"github.com/gophercloud/gophercloud/v2/openstack/config/clouds"
	"github.com/gophercloud/gophercloud/v2/openstack/image/v2/images"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/external"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/networks"

	"terraform.local/nubes/internal/tosca/value"
)

// settings returns the options that make clouds.Parse read what Terraform's provider reads: the entry of clouds.yaml
// that OS_CLOUD names, or else the other OS_ variables.
func settings() ([]clouds.ParseOption, error) {
	env := func(names ...string) (text string) {
		for _, name := range names {
			text = cmp.Or(text, os.Getenv("OS_"+name))
		}
		return text
	}
	if env("CLOUD") != "" {
		return nil, nil
	} else if env("AUTH_URL") == "" {
		return nil, errors.New("no cloud is named; set OS_CLOUD, or OS_AUTH_URL and the other variables of your openrc file")
	}
	auth := map[string]string{
		"project_id": env("PROJECT_ID", "TENANT_ID"), "project_name": env("PROJECT_NAME", "TENANT_NAME"), "token": env("TOKEN", "AUTH_TOKEN"),
	}
	for _, key := range []string{"auth_url", "user_id", "password", "application_credential_id", "application_credential_name", "application_credential_secret"} {
		auth[key] = env(strings.ToUpper(key))
	}
	// Keystone takes an id or a name, never both.
	for _, owner := range []string{"user", "project"} {
		prefix := strings.ToUpper(owner) + "_"
		switch id, name := env(prefix+"DOMAIN_ID"), env(prefix+"DOMAIN_NAME"); {
		case owner == "user" && cmp.Or(auth["user_id"], auth["token"], auth["application_credential_id"]) != "":
		case id == "" && cmp.Or(name, env("DOMAIN_NAME")) != "":
			auth[owner+"_domain_name"] = cmp.Or(name, env("DOMAIN_NAME"))
		default:
			auth[owner+"_domain_id"] = cmp.Or(id, env("DOMAIN_ID", "DEFAULT_DOMAIN"), "default")
		}
	}
	if cmp.Or(auth["user_id"], auth["token"]) == "" {
		auth["username"] = env("USERNAME")
	}
	insecure, _ := strconv.ParseBool(env("INSECURE"))
	cloud := map[string]any{"auth": auth, "endpoint_type": env("ENDPOINT_TYPE"), "cacert": env("CACERT"), "cert": env("CERT"), "key": env("KEY"), "verify": !insecure}
	file := value.JSON(map[string]any{"clouds": map[string]any{"environment": cloud}})
	return []clouds.ParseOption{clouds.WithCloudName("environment"), clouds.WithCloudsYAML(strings.NewReader(file))}, nil
}

type connection struct {
	*gophercloud.ProviderClient
	endpoints gophercloud.EndpointOpts
}

func connect(ctx context.Context) (connection, error) {
	options, err := settings()
	if err != nil {
		return connection{}, err
	}
	auth, endpoints, tls, err := clouds.Parse(options...)
	if err != nil {
		return connection{}, err
	}
	client, err := config.NewProviderClient(ctx, auth, config.WithTLSConfig(tls), config.WithHTTPClient(http.Client{Timeout: 2 * time.Minute}))
	return connection{client, endpoints}, err
}

func readInventory(ctx context.Context) (has inventory, err error) {
	c, err := connect(ctx)
	if err != nil {
		return has, fmt.Errorf("logging in to OpenStack: %w", err)
	}
	if has.flavors, err = c.flavors(ctx); err != nil {
		return has, fmt.Errorf("listing flavors: %w", err)
	}
	if has.images, err = c.images(ctx); err != nil {
		return has, fmt.Errorf("listing images: %w", err)
	}
	if has.networks, err = c.networks(ctx); err != nil {
		return has, fmt.Errorf("listing networks: %w", err)
	}
	return has, nil
}

func (c connection) flavors(ctx context.Context) (all []flavor, err error) {
	client, err := api.NewComputeV2(c.ProviderClient, c.endpoints)
	if err != nil {
		return nil, err
	}
	pages, err := flavors.ListDetail(client, nil).AllPages(ctx)
	if err != nil {
		return nil, err
	}
	found, err := flavors.ExtractFlavors(pages)
	for _, f := range found {
		all = append(all, flavor{choice{f.ID, f.Name}, f.VCPUs, f.RAM, f.Disk})
	}
	return all, err
}

func (c connection) images(ctx context.Context) (all []image, err error) {
	client, err := api.NewImageV2(c.ProviderClient, c.endpoints)
	if err != nil {
		return nil, err
	}
	pages, err := images.List(client, images.ListOpts{Status: images.ImageStatusActive, Limit: 500}).AllPages(ctx)
	if err != nil {
		return nil, err
	}
	found, err := images.ExtractImages(pages)
	for _, i := range found {
		property := func(name string) string { return value.Text(i.Properties[name]) }
		all = append(all, image{
			choice: choice{i.ID, i.Name}, Distribution: property("os_distro"), AdminUser: property("os_admin_user"),
			MinMemoryMiB: i.MinRAMMegabytes, MinDiskGiB: i.MinDiskGigabytes,
			version: property("os_version"), architecture: cmp.Or(property("architecture"), property("hw_architecture")),
			public: i.Visibility == images.ImageVisibilityPublic, snapshot: property("instance_uuid") != "", created: i.CreatedAt,
		})
	}
	return all, err
}

func (c connection) networks(ctx context.Context) (all []network, err error) {
	client, err := api.NewNetworkV2(c.ProviderClient, c.endpoints)
	if err != nil {
		return nil, err
	}
	pages, err := networks.List(client, nil).AllPages(ctx)
	if err != nil {
		return nil, err
	}
	var found []struct {
		networks.Network
		external.NetworkExternalExt
	}
	err = networks.ExtractNetworksInto(pages, &found)
	for _, n := range found {
		all = append(all, network{choice{n.ID, n.Name}, n.External})
	}
	return all, err
}
