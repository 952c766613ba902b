package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	goversion "github.com/hashicorp/go-version"
	"golang.org/x/sync/errgroup"
)

const parallelUploads = 8

// publish adds a release to what the store holds. The indexes go last, so no client sees a version before all of it
// is there, and a run that failed can be repeated.
func publish(ctx context.Context, target store, r *release, site fs.FS) error {
	var registry registryIndex
	mirrored := mirrorIndex{Versions: map[string]struct{}{}}
	if err := errors.Join(readIndex(ctx, target, registryIndexKey, &registry), readIndex(ctx, target, mirrorIndexKey, &mirrored)); err != nil {
		return err
	}
	if err := refuseOverwrite(ctx, target, r, registry, mirrored); err != nil {
		return err
	}

	objects := r.objects()
	if isLatest(r.version, registry) {
		pages, err := siteObjects(site)
		if err != nil {
			return fmt.Errorf("cannot read the site: %w; run `make site`", err)
		}
		objects = append(objects, pages...)
	}
	uploads, uploadCtx := errgroup.WithContext(ctx)
	uploads.SetLimit(parallelUploads)
	for _, o := range objects {
		uploads.Go(func() error { return upload(uploadCtx, target, o) })
	}
	if err := uploads.Wait(); err != nil {
		return err
	}

	mirrored.Versions[r.version] = struct{}{}
	registry.Versions = append(registry.Versions, r.registryVersion())
	for _, index := range []object{
		jsonObject(discoveryKey, map[string]string{"providers.v1": "/" + providersPath}),
		jsonObject(mirrorIndexKey, mirrored),
		jsonObject(registryIndexKey, registry),
	} {
		if err := upload(ctx, target, index); err != nil {
			return err
		}
	}
	return nil
}

func upload(ctx context.Context, target store, o object) error {
	if err := target.put(ctx, o); err != nil {
		return fmt.Errorf("cannot upload %s: %w; it is safe to publish again", o.key, err)
	}
	return nil
}

// readIndex takes only a missing index for an empty one: after any other failure, writing it would drop versions.
func readIndex(ctx context.Context, target store, key string, index any) error {
	content, err := target.get(ctx, key)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = json.Unmarshal(content, index)
	}
	if err != nil {
		return fmt.Errorf("cannot read %s, so nothing was uploaded: %w", key, err)
	}
	return nil
}

func refuseOverwrite(ctx context.Context, target store, r *release, registry registryIndex, mirrored mirrorIndex) error {
	published := fmt.Errorf("version %s is already published, and lock files hold its hashes: tag a new version", r.version)
	if slices.ContainsFunc(registry.Versions, func(v registryVersion) bool { return v.Version == r.version }) {
		return published
	}
	if _, listed := mirrored.Versions[r.version]; !listed {
		return nil
	}
	// An earlier run stopped between the two indexes. Only the very same files may finish it.
	checksums, err := target.get(ctx, r.fileKey(r.checksums))
	if err == nil && !bytes.Equal(checksums, r.files[r.checksums]) {
		return published
	}
	return err
}

// isLatest keeps a fix of an old line, or a prerelease, from replacing the documentation of the current release.
func isLatest(number string, registry registryIndex) bool {
	ours := goversion.Must(goversion.NewSemver(number))
	return !slices.ContainsFunc(registry.Versions, func(entry registryVersion) bool {
		theirs, err := goversion.NewSemver(entry.Version)
		return err == nil && theirs.Prerelease() == "" && (ours.Prerelease() != "" || theirs.GreaterThan(ours))
	})
}

func siteObjects(site fs.FS) ([]object, error) {
	var objects []object
	err := fs.WalkDir(site, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(site, path)
		objects = append(objects, fileObject(path, content))
		return err
	})
	return objects, err
}
