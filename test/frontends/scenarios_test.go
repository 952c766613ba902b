package frontends_test

import "terraform.local/nubes/internal/sandbox"

const (
	memory = "clusterConfiguration.memory"
	disk   = "clusterConfiguration.disk"
)

var (
	private = values{"master_ip_space": "no-needed", "slave_ip_space": "no-needed"}
	cache   = stack{"cache": {"redis", values{"resource_name": "cache", "access_configuration": private, "cluster_configuration": values{"memory": 512}}}}
	resized = cache.with("cache", values{"cluster_configuration": values{"memory": 1024}})

	bus = stack{
		"bus":    {"kafka", values{"resource_name": "bus", "cluster_configuration": values{"replicas": 1}, "delete_on_destroy": true}},
		"orders": {"kafka_topic", values{"kafka_id": idOf("bus"), "name_topic": "orders", "partitions": "3", "replicas": "1", "keep_on_destroy": true}},
	}

	store = stack{
		"store": {"s3", values{"resource_name": "store", "display_name": "store", "delete_on_destroy": true}},
		"app":   {"s3_sub_user", values{"s3_id": idOf("store"), "sub_user_name": "app", "sub_user_access": "read"}},
	}
)

func modify(members map[string]any) func(*sandbox.Sandbox, string) error {
	return func(cloud *sandbox.Sandbox, uid string) error {
		return cloud.Run(uid, "modify", sandbox.Params{"clusterConfiguration": members})
	}
}

var scenarios = map[string]scenario{
	"instance": {"redis", []step{
		{name: "create", apply: cache, runs: []string{"create"}, has: map[string]string{memory: "512"}},
		{
			name: "a resize keeps what was raised elsewhere", outside: modify(map[string]any{"disk": 50}), apply: resized,
			runs: []string{"modify"}, has: map[string]string{memory: "1024", disk: "50"},
		},
		{name: "a new name would lose data", apply: resized.with("cache", values{"resource_name": "other"}), refused: true, says: []string{"cannot change resource_name"}},
		{
			name:    "an external address needs an access list",
			apply:   resized.with("cache", values{"access_configuration": values{"master_ip_space": "internet-ipv4-v1", "slave_ip_space": "no-needed"}}),
			refused: true, says: []string{"An empty list admits everyone"},
		},
		{
			name: "drift is set back", outside: modify(map[string]any{"memory": 2048}), apply: resized,
			says: []string{"2048 -> 1024"}, runs: []string{"modify"}, has: map[string]string{memory: "1024", disk: "50"},
		},
		{name: "destroy only suspends", says: []string{"suspended, not deleted"}, runs: []string{"suspend"}},
	}, sandbox.Suspended},

	"missing value": {"redis", []step{
		{
			name: "adopt", apply: cache.with("cache", values{"adopt_existing_on_create": true}),
			outside: func(cloud *sandbox.Sandbox, _ string) error {
				uid, err := cloud.Put("redis", "cache", sandbox.Params{
					"clusterConfiguration": map[string]any{"memory": 512}, "accessConfiguration": map[string]any{"masterIpSpace": "no-needed", "slaveIpSpace": "no-needed"},
				})
				if err != nil {
					return err
				}
				return cloud.EditAnswer(uid, func(instance map[string]any) {
					delete(instance["state"].(map[string]any)["params"].(map[string]any)["clusterConfiguration"].(map[string]any), "disk")
				})
			},
		},
		{name: "a value that nobody knows stops a resize", apply: resized, refused: true, says: []string{"cluster_configuration.disk"}, has: map[string]string{memory: "512"}},
	}, sandbox.Running},

	"kept child": {"kafka", []step{
		{name: "create", apply: bus, runs: []string{"create", "create_topic"}},
		{name: "a topic cannot shrink", apply: bus.with("orders", values{"partitions": "1"}), refused: true, says: []string{"cannot lower partitions"}},
		{name: "more partitions", apply: bus.with("orders", values{"partitions": "4"}), runs: []string{"modify_topic"}},
		{name: "its instance is not deleted", says: []string{`keep the topic "orders"`}, runs: []string{"suspend"}},
	}, sandbox.Suspended},

	"replacement": {"s3", []step{
		{name: "create", apply: store, runs: []string{"create", "create_sub_user"}},
		{name: "a fixed value replaces a user", apply: store.with("app", values{"sub_user_access": "write"}), runs: []string{"delete_sub_user", "create_sub_user"}},
		{name: "destroy deletes", runs: []string{"delete_sub_user", "delete"}},
	}, sandbox.Deleted},
}
