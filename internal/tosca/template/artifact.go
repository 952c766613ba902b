package template

import (
	"strings"

	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/yamlfile"
)

// Artifact is a file or folder. In an implementation, one without a type may instead name an artifact of the node.
type Artifact struct {
	Pos  yamlfile.Pos
	Type *Type
	File string
	// Dir is the folder of the template that states the file.
	Dir    source.Path
	Remote bool
}

var artifactKeys = keys("type file repository description artifact_version checksum checksum_algorithm properties", "deploy_path version", "")

func (f *File) artifacts(n *yamlfile.Node, inherited map[string]*Artifact) map[string]*Artifact {
	if n.IsNull() {
		return inherited
	}
	all := extended(inherited)
	for _, e := range f.section(n, "artifacts") {
		if f.isV2() && e.Value.IsScalar() {
			f.errorf(e.Pos, "artifact %q has no type%swrite { type: TYPE, file: %s }", e.Name, inV2, e.Value.Text)
		}
		all[e.Name] = f.artifact(e.Value)
	}
	return all
}

func (f *File) artifact(n *yamlfile.Node) *Artifact {
	if len(n.Entries) == 1 && n.Entries[0].Value.Get("file") != nil && !f.isV2() {
		n = n.Entries[0].Value // an inline definition under a name
	}
	if !n.IsScalar() {
		f.object(n, "an artifact", f.keys(artifactKeys)...)
	}
	a := &Artifact{Pos: n.Pos, Type: f.resolve(ArtifactType, n.Get("type")), File: f.text(shortForm(n, "file"), "file"), Dir: f.Path.Dir()}
	if a.File == "" {
		f.errorf(n.Pos, "the artifact has no file")
	}
	a.Remote = n.Get("repository") != nil || strings.Contains(a.File, "://")
	if e := n.Entry("deploy_path"); e != nil && !f.isV2() {
		f.problems.Warnf(e.Pos, "deploy_path has no effect: nothing copies the file there; pass it to a script with get_artifact")
	}
	if e := n.Entry("checksum"); e != nil {
		f.problems.Warnf(e.Pos, "checksum has no effect: the file is used as it is")
	}
	if f.isV2() && n.Is(yamlfile.Map) {
		f.checkArtifact(n)
	}
	if a.Type != nil {
		f.postpone(func() {
			assigned := f.assignments(n.Get("properties"), property, a.Type.Properties, a.Type)
			for name, def := range a.Type.Properties {
				if _, given := assigned[name]; f.isV2() && !given && def.Required && def.Default().Unset() {
					f.errorf(n.Pos, "the artifact lacks the required property %q", name)
				}
			}
		})
	}
	return a
}

// checkArtifact applies the rules that TOSCA 2.0 adds.
func (f *File) checkArtifact(n *yamlfile.Node) {
	if n.Get("type").IsNull() {
		f.errorf(n.Pos, "the artifact has no type")
	}
	if n.Get("checksum") != nil && n.Get("checksum_algorithm") == nil {
		f.errorf(n.Pos, "the artifact has a checksum, but no checksum_algorithm")
	}
	if repository := n.Get("repository"); repository != nil {
		f.checkRepository(repository)
	}
	f.text(n.Get("artifact_version"), "artifact_version")
}
