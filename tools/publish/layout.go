package main

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/tfcli"
)

// The keys under which the provider registry protocol and the network mirror protocol are served.
const (
	discoveryKey     = ".well-known/terraform.json"
	providersPath    = "v1/providers/"
	registryPath     = providersPath + "nubes/nubes/"
	registryIndexKey = registryPath + "versions"
	mirrorPath       = "mirror/" + tfcli.ProviderSource + "/"
	mirrorIndexKey   = mirrorPath + "index.json"
)

type registryIndex struct {
	Versions []registryVersion `json:"versions"`
}

type registryVersion struct {
	Version   string     `json:"version"`
	Protocols []string   `json:"protocols"`
	Platforms []platform `json:"platforms"`
}

type registryDownload struct {
	platform
	Protocols    []string `json:"protocols"`
	Filename     string   `json:"filename"`
	DownloadURL  string   `json:"download_url"`
	ChecksumsURL string   `json:"shasums_url"`
	SignatureURL string   `json:"shasums_signature_url"`
	Checksum     string   `json:"shasum"`
	SigningKeys  struct {
		GPG []signingKey `json:"gpg_public_keys"`
	} `json:"signing_keys"`
}

type signingKey struct {
	ID    string `json:"key_id"`
	Armor string `json:"ascii_armor"`
}

type mirrorIndex struct {
	Versions map[string]struct{} `json:"versions"`
}

type mirrorVersion struct {
	Archives map[string]mirrorArchive `json:"archives"`
}

type mirrorArchive struct {
	URL    string   `json:"url"`
	Hashes []string `json:"hashes"`
}

func (r *release) fileKey(name string) string { return "releases/" + r.version + "/" + name }

// link returns the URL of a file relative to a document, so that the layout needs to know neither host nor path.
func (r *release) link(documentKey, name string) string {
	return strings.Repeat("../", strings.Count(documentKey, "/")) + r.fileKey(name)
}

// objects returns all that belongs to this version alone.
func (r *release) objects() []object {
	var objects []object
	for _, name := range slices.Sorted(maps.Keys(r.files)) {
		objects = append(objects, fileObject(r.fileKey(name), r.files[name]))
	}

	mirrorKey := mirrorPath + r.version + ".json"
	mirrored := mirrorVersion{Archives: map[string]mirrorArchive{}}
	for _, p := range r.packages {
		mirrored.Archives[p.OS+"_"+p.Arch] = mirrorArchive{r.link(mirrorKey, p.file), []string{p.contentHash, "zh:" + p.sha256}}

		key := registryPath + r.version + "/download/" + p.OS + "/" + p.Arch
		download := registryDownload{
			platform:     p.platform,
			Protocols:    r.protocols,
			Filename:     p.file,
			DownloadURL:  r.link(key, p.file),
			ChecksumsURL: r.link(key, r.checksums),
			SignatureURL: r.link(key, r.checksums+".sig"),
			Checksum:     p.sha256,
		}
		download.SigningKeys.GPG = []signingKey{{r.keyID, r.publicKey}}
		objects = append(objects, jsonObject(key, download))
	}
	return append(objects, jsonObject(mirrorKey, mirrored))
}

func (r *release) registryVersion() registryVersion {
	entry := registryVersion{Version: r.version, Protocols: r.protocols}
	for _, p := range r.packages {
		entry.Platforms = append(entry.Platforms, p.platform)
	}
	return entry
}

func jsonObject(key string, document any) object {
	content, err := json.MarshalIndent(document, "", "  ")
	if err != nil {
		panic(err) // the types above hold only strings
	}
	return object{key, "application/json", append(content, '\n')}
}
