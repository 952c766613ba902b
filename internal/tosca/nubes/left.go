package nubes

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle"
	"terraform.local/nubes/internal/plan"
)

// leftFolder holds the record of each object that undeploy left in the cloud, so that the next deploy takes it back unasked.
type leftFolder string

func (l leftFolder) dir(o plan.Object) string {
	name := o.UID
	if kind := o.Type.Subresource; kind != nil {
		name += "/" + kind.Name + "/" + o.Name
	} else if o.Type.Kind == catalog.SettingType {
		name += "/" + o.Name
	}
	return filepath.Join(string(l), fmt.Sprintf("%x", sha256.Sum256([]byte(strings.ToLower(name)))))
}

func (l leftFolder) add(o plan.Object, left record) error {
	if err := os.MkdirAll(l.dir(o), 0o700); err != nil {
		return err
	}
	return left.write(l.dir(o))
}

func (l leftFolder) drop(o plan.Object) error { return os.RemoveAll(l.dir(o)) }

// takeBack returns the record of what undeploy left under the node's name, if anything.
// Where no values were recorded, it has the object adopted instead.
func (t *task) takeBack(ctx context.Context) (*plan.Record, error) {
	if entries, _ := os.ReadDir(string(t.left)); len(entries) == 0 {
		return nil, nil
	}
	named := *t.desired
	if named.Type.Kind == catalog.InstanceType {
		named.Parent = named.Name
	}
	found, err := t.Locate(ctx, &named, lifecycle.Options{})
	if plan.Has(err, plan.NoSuchInstance, plan.NoSuchObject, plan.Ambiguous) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	left, err := readRecord(t.left.dir(found.Object()))
	if err != nil || left.UID == "" {
		return nil, err
	}
	if left.Values == nil {
		t.desired.Adopt = true
		return nil, nil
	}
	return left.owned(t.desired)
}
