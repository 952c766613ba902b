package main

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"github.com/google/go-cmp/cmp"
)

const manifestFile = "../../terraform-registry-manifest.json"

func TestEarlierVersionsStayAndTheSiteFollowsTheLatest(t *testing.T) {
	target := folder(t.TempDir())
	versions := []string{"1.9.0", "1.10.0", "1.9.1", "2.0.0-rc.1"}
	for _, version := range versions {
		check(t, publish(t.Context(), target, fakeRelease(t, version, "build"), siteOf(version)))
	}
	wantListed(t, target, versions...)
	if page, _ := target.get(t.Context(), "index.html"); string(page) != "1.10.0" {
		t.Errorf("the site is that of %s", page)
	}
}

func TestPublishedVersionIsNeverOverwritten(t *testing.T) {
	target := &flakyStore{store: folder(t.TempDir())}
	check(t, publish(t.Context(), target, fakeRelease(t, "1.0.0", "first"), siteOf("")))
	target.written = nil
	wantError(t, publish(t.Context(), target, fakeRelease(t, "1.0.0", "second"), siteOf("")), "already published")
	if target.written != nil {
		t.Errorf("wrote %v", target.written)
	}
}

func TestFailedUploadListsNothingIncompleteAndCanBeRepeated(t *testing.T) {
	r := fakeRelease(t, "1.0.0", "build")
	whole := &flakyStore{store: folder(t.TempDir())}
	check(t, publish(t.Context(), whole, r, siteOf("")))
	indexes := []string{discoveryKey, mirrorIndexKey, registryIndexKey}

	for _, key := range whole.written {
		target := &flakyStore{store: folder(t.TempDir()), failing: key}
		wantError(t, publish(t.Context(), target, r, siteOf("")), key)
		if !slices.Contains(indexes, key) {
			wantListed(t, target)
		}
		target.failing = ""
		if key == registryIndexKey {
			wantError(t, publish(t.Context(), target, fakeRelease(t, "1.0.0", "another build"), siteOf("")), "already published")
		}
		check(t, publish(t.Context(), target, r, siteOf("")))
		wantListed(t, target, "1.0.0")
	}
}

func TestUnreadableIndexStopsEverything(t *testing.T) {
	for _, key := range []string{registryIndexKey, mirrorIndexKey} {
		dir := folder(t.TempDir())
		check(t, dir.put(t.Context(), fileObject(key, []byte("<html>"))))
		target := &flakyStore{store: dir}
		wantError(t, publish(t.Context(), target, fakeRelease(t, "1.0.0", "build"), siteOf("")), key)
		if target.written != nil {
			t.Errorf("wrote %v", target.written)
		}
	}
}

func TestBadReleaseIsRefused(t *testing.T) {
	const prefix = "terraform-provider-nubes_1.0.0_"
	for _, c := range []struct {
		file    string
		content []byte
		want    string
	}{
		{prefix + "linux_amd64.zip", []byte("changed"), "does not match its signed checksum"},
		{prefix + "SHA256SUMS", []byte("changed"), "did not sign"},
		{"terraform-provider-nubes_0.9.0_SHA256SUMS", nil, "exactly one"},
		{"key.asc", armored(t, newKey(t), openpgp.PublicKeyType), "did not sign"},
		{"key.asc", armored(t, newKey(t), openpgp.PrivateKeyType), "private key"},
		{"key.asc", nil, "not an armored public key"},
	} {
		dist := fakeDist(t, "1.0.0", "build")
		check(t, os.WriteFile(filepath.Join(dist, c.file), c.content, 0o644))
		_, err := readRelease(dist, manifestFile, filepath.Join(dist, "key.asc"))
		wantError(t, err, c.want)
	}
}

func TestBadDestinationIsRefused(t *testing.T) {
	t.Setenv("AWS_ENDPOINT_URL", "")
	for location, want := range map[string]string{"s3://a/b": "whole bucket", "gs://a": "whole bucket", "s3://a": "AWS_ENDPOINT_URL"} {
		_, err := openStore(location)
		wantError(t, err, want)
	}
}

// flakyStore records its writes, and fails the one of a chosen key.
type flakyStore struct {
	store
	failing string
	mu      sync.Mutex
	written []string
}

func (s *flakyStore) put(ctx context.Context, o object) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if o.key == s.failing {
		return errors.New("connection reset")
	}
	s.written = append(s.written, o.key)
	return s.store.put(ctx, o)
}

func wantListed(t *testing.T, target store, want ...string) {
	t.Helper()
	var registry registryIndex
	var mirrored mirrorIndex
	check(t, readIndex(t.Context(), target, registryIndexKey, &registry))
	check(t, readIndex(t.Context(), target, mirrorIndexKey, &mirrored))
	var listed []string
	for _, entry := range registry.Versions {
		listed = append(listed, entry.Version)
	}
	if diff := cmp.Diff(want, listed); diff != "" {
		t.Errorf("registry: %s", diff)
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(maps.Keys(mirrored.Versions))); diff != "" {
		t.Errorf("mirror: %s", diff)
	}
}

func siteOf(text string) fstest.MapFS { return fstest.MapFS{"index.html": {Data: []byte(text)}} }

func fakeRelease(t *testing.T, version, build string) *release {
	t.Helper()
	dist := fakeDist(t, version, build)
	r, err := readRelease(dist, manifestFile, filepath.Join(dist, "key.asc"))
	check(t, err)
	return r
}

// fakeDist writes what GoReleaser would for one platform, and the public key.
func fakeDist(t *testing.T, version, build string) string {
	t.Helper()
	var archive, signature bytes.Buffer
	zipper := zip.NewWriter(&archive)
	check(t, zipper.AddFS(fstest.MapFS{"terraform-provider-nubes_v" + version: {Data: []byte(build)}}))
	check(t, zipper.Close())
	manifest, err := os.ReadFile(manifestFile)
	check(t, err)

	prefix := "terraform-provider-nubes_" + version + "_"
	checksums := fmt.Appendf(nil, "%x  %slinux_amd64.zip\n%x  %smanifest.json\n", sha256.Sum256(archive.Bytes()), prefix, sha256.Sum256(manifest), prefix)
	key := newKey(t)
	check(t, openpgp.DetachSign(&signature, key, bytes.NewReader(checksums), nil))

	dist := t.TempDir()
	check(t, os.CopyFS(dist, fstest.MapFS{
		prefix + "linux_amd64.zip": {Data: archive.Bytes()},
		prefix + "SHA256SUMS":      {Data: checksums},
		prefix + "SHA256SUMS.sig":  {Data: signature.Bytes()},
		"key.asc":                  {Data: armored(t, key, openpgp.PublicKeyType)},
	}))
	return dist
}

func newKey(t *testing.T) *openpgp.Entity {
	t.Helper()
	key, err := openpgp.NewEntity("Throwaway", "", "", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA})
	check(t, err)
	return key
}

func armored(t *testing.T, key *openpgp.Entity, blockType string) []byte {
	t.Helper()
	var text bytes.Buffer
	block, err := armor.Encode(&text, blockType, nil)
	check(t, err)
	if blockType == openpgp.PrivateKeyType {
		check(t, key.SerializePrivate(block, nil))
	} else {
		check(t, key.Serialize(block))
	}
	check(t, block.Close())
	return text.Bytes()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("want an error with %q, got %v", text, err)
	}
}
