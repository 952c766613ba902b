package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	goversion "github.com/hashicorp/go-version"
	"golang.org/x/mod/sumdb/dirhash"

	"terraform.local/nubes/internal/tfcli"
)

// release is one version whose signature and checksums have been verified.
type release struct {
	version   string
	protocols []string
	keyID     string
	publicKey string
	checksums string // the name of the signed file
	packages  []providerPackage
	files     map[string][]byte // all that is offered for download, by name
}

// providerPackage is the archive that a CLI installs on one platform.
type providerPackage struct {
	platform
	file        string
	sha256      string
	contentHash string // the "h1:" of lock files
}

type platform struct {
	OS   string `json:"os"`
	Arch string `json:"arch"`
}

func readRelease(dist, manifestPath, keyPath string) (*release, error) {
	const suffix = "_SHA256SUMS"
	found, err := filepath.Glob(filepath.Join(dist, tfcli.ProviderProgram+"_*"+suffix))
	if err != nil || len(found) != 1 {
		return nil, fmt.Errorf("%s must hold exactly one %s_VERSION%s: run `goreleaser release --clean`", dist, tfcli.ProviderProgram, suffix)
	}
	r := &release{checksums: filepath.Base(found[0]), files: map[string][]byte{}}
	prefix := strings.TrimSuffix(r.checksums, "SHA256SUMS")
	r.version = strings.TrimSuffix(strings.TrimPrefix(r.checksums, tfcli.ProviderProgram+"_"), suffix)
	if _, err := goversion.NewSemver(r.version); err != nil {
		return nil, fmt.Errorf("%w: tag a release as vMAJOR.MINOR.PATCH", err)
	}
	if err := r.readSignedChecksums(found[0], keyPath); err != nil {
		return nil, err
	}

	manifest := prefix + "manifest.json"
	for line := range strings.Lines(string(r.files[r.checksums])) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		path := filepath.Join(dist, name)
		if name == manifest {
			path = manifestPath // GoReleaser sums it without copying it
		}
		if r.files[name], err = os.ReadFile(path); err != nil {
			return nil, err
		}
		if fmt.Sprintf("%x", sha256.Sum256(r.files[name])) != sum {
			return nil, fmt.Errorf("%s does not match its signed checksum: build the release again", path)
		}
		if target, ok := strings.CutPrefix(name, prefix); ok && strings.HasSuffix(name, ".zip") {
			p := providerPackage{file: name, sha256: sum}
			p.OS, p.Arch, _ = strings.Cut(strings.TrimSuffix(target, ".zip"), "_")
			if p.contentHash, err = dirhash.HashZip(path, dirhash.Hash1); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			r.packages = append(r.packages, p)
		}
	}
	if len(r.packages) == 0 {
		return nil, fmt.Errorf("%s lists no %sOS_ARCH.zip", r.checksums, prefix)
	}
	return r, r.readProtocols(manifest)
}

// readSignedChecksums makes the check that the CLIs will make, so that no version is published that they would refuse.
func (r *release) readSignedChecksums(path, keyPath string) error {
	contents := map[string][]byte{}
	for _, file := range []string{path, path + ".sig", keyPath} {
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		contents[file] = content
	}
	checksums, signature, key := contents[path], contents[path+".sig"], contents[keyPath]

	keyring, err := openpgp.ReadArmoredKeyRing(bytes.NewReader(key))
	if err != nil {
		return fmt.Errorf("%s is not an armored public key: %w", keyPath, err)
	}
	if bytes.Contains(key, []byte(openpgp.PrivateKeyType)) {
		return fmt.Errorf("%s holds a private key, which would be published: use `gpg --armor --export`", keyPath)
	}
	signer, err := openpgp.CheckDetachedSignature(keyring, bytes.NewReader(checksums), bytes.NewReader(signature), nil)
	if err != nil {
		return fmt.Errorf("the key in %s did not sign %s: %w", keyPath, path, err)
	}
	r.keyID, r.publicKey = signer.PrimaryKey.KeyIdString(), string(key)
	r.files[r.checksums], r.files[r.checksums+".sig"], r.files["signing-key.asc"] = checksums, signature, key
	return nil
}

func (r *release) readProtocols(manifest string) error {
	var parsed struct {
		Metadata struct {
			Protocols []string `json:"protocol_versions"`
		} `json:"metadata"`
	}
	if err := json.Unmarshal(r.files[manifest], &parsed); err != nil || len(parsed.Metadata.Protocols) == 0 {
		return fmt.Errorf("%s must list a %s that names protocol_versions", r.checksums, manifest)
	}
	r.protocols = parsed.Metadata.Protocols
	return nil
}
