package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform.local/nubes/internal/catalog"
)

var services = func() *catalog.Catalog {
	builtin, err := catalog.Builtin()
	if err != nil {
		panic(err)
	}
	return builtin
}()

const (
	ownUID   = "00000000-0000-4000-8000-0000000000a1"
	otherUID = "00000000-0000-4000-8000-0000000000a2"
)

type texts = catalog.Values

// scene is an object, its record and its instance. As it comes, the file sets only what it must, the record and the
// cloud agree, and every value is at its default.
type scene struct {
	desired *Desired
	record  *Record
	Facts
}

// needed has values for what has no default, by code.
var needed = texts{
	"masterIpSpace": "no-needed", "slaveIpSpace": "no-needed", "ipSpaceName": "no-needed", "replicas": "3", "partitions": "3", "domain": "it", "zoneName": "example.com",
	"recordName": "www", "recordType": "A", "recordInput": "192.0.2.1", "nameTopic": "orders", "username": "app", "role": "app_user", "dbName": "shop", "dbOwner": "app",
	"kvName": "apps", "secretPath": "db", "secretData": `{"key":"first"}`, "login": "a@example.com", "password": "first-one", "accessPortList": `[{"port":"443","type":"tcp"}]`,
	"userPublicKey": "ssh-ed25519 AAAA", "imageVm": "Debian_13-20G", "operations": `["Read"]`, "tls": "true", "vdcUid": otherUID,
}

func usualValues(t *catalog.ResourceType) (all, given texts) {
	all, given = texts{}, texts{}
	for _, leaf := range leaves(t) {
		text, isNeeded := needed[leaf.Code]
		switch {
		case leaf.IsReference() && (isNeeded || leaf.MustBeSet()):
			text = otherUID
		case leaf.Code == "recordInput" && leaf.Repeated:
			text = `[{"record":"192.0.2.1"}]`
		case isNeeded && leaf.AtCreate != nil && (leaf.MustBeSet() || leaf.Volatile || slices.Contains(t.Key, leaf)):
		case leaf.Momentary:
			continue
		case leaf.Default != "":
			all[leaf.Path] = defaultOf(leaf)
			continue
		default:
			all[leaf.Path] = catalog.Text(leaf.Empty())
			continue
		}
		all[leaf.Path], given[leaf.Path] = text, text
	}
	return all, given
}

func instanceOf(service, uid string, values texts) *Instance {
	instance := &Instance{
		UID: uid, Name: "it", Service: services.Service(service), ServiceID: services.Service(service).ID, Status: "running", Phase: Running,
		Params: map[string]any{}, Out: map[string]any{},
	}
	all, _ := usualValues(instance.Service.Type())
	maps.Copy(all, values)
	for path, text := range all {
		instance.show(path, instance.Service.Params.Find(path).Encode(text))
	}
	return instance
}

// show puts a value into the state, or takes it out for nil.
func (i *Instance) show(path string, value any) {
	holder := i.Params
	if group, member, nested := strings.Cut(path, "."); nested {
		if i.Params[group] == nil {
			i.Params[group] = map[string]any{}
		}
		holder, path = i.Params[group].(map[string]any), member
	}
	holder[path] = value
	if value == nil {
		delete(holder, path)
	}
}

func (i *Instance) showRow(kind *catalog.Subresource, values texts) {
	holder, key := i.Out, strings.TrimSuffix(kind.Name, "s")+"s"
	if kind.RowsIn != "" {
		holder, key = i.Params, kind.RowsIn
	}
	rows, _ := holder[key].([]any)
	for _, row := range kind.AsRows(values) {
		maps.DeleteFunc(row, func(code string, _ any) bool { return kind.Params.Find(code).Sensitive() })
		rows = append(rows, row)
	}
	holder[key] = rows
}

func sceneOf(typeName string) *scene {
	t := services.ResourceType(typeName)
	all, given := usualValues(t)
	maps.DeleteFunc(all, func(_, text string) bool { return text == "" })
	s := &scene{desired: &Desired{Type: t, Values: ValuesOf(given)}, record: &Record{Type: t, UID: ownUID, Values: ValuesOf(all)}}
	s.Instance = instanceOf(t.Service.Name, ownUID, nil)
	if t.Kind == catalog.InstanceType {
		s.desired.Name, s.record.Name = Text("it"), "it"
	} else {
		s.desired.Parent = Text(ownUID)
	}
	if t.Kind == catalog.SubresourceType {
		s.Instance.showRow(t.Subresource, all)
	}
	return s
}

// An edit takes a scene away from the usual.
type edit func(*scene)

func set(path, text string) edit { return setTo(path, Text(text)) }

func setTo(path string, value Value) edit { return func(s *scene) { s.desired.Values[path] = value } }

func recorded(path string, value Value) edit { return func(s *scene) { s.record.Values[path] = value } }

// shown changes only the answer. Nil hides a value.
func shown(path string, value any) edit { return func(s *scene) { s.Instance.show(path, value) } }

// has gives the record and the cloud a value.
func has(path, text string) edit {
	return func(s *scene) {
		s.record.Values[path] = Text(text)
		s.Instance.show(path, s.record.Type.Params.Find(path).Encode(text))
	}
}

// wrote is has for a value that the file set at the last apply.
func wrote(path, text string) edit {
	return func(s *scene) {
		has(path, text)(s)
		s.record.Written = append(s.record.Written, path)
	}
}

func row(kind string, values texts) edit {
	return func(s *scene) { s.Instance.showRow(s.Instance.Service.Subresource(kind), values) }
}

func policy(p Policy) edit { return func(s *scene) { s.record.Policy, s.desired.Policy = p, p } }

func kept(typeName, name string) edit {
	return func(s *scene) {
		s.Protected = append(s.Protected, Object{services.ResourceType(typeName), ownUID, name})
	}
}

func usedBy(service string) edit {
	return func(s *scene) { s.Referrers = append(s.Referrers, instanceOf(service, otherUID, nil)) }
}

// runs asks for an operation by name, in place of the object.
func runs(name string, arguments texts) edit {
	return func(s *scene) {
		s.record, s.desired = nil, &Desired{Type: AnyOperation(name), Parent: Text(ownUID), Values: ValuesOf(arguments)}
	}
}

func noState(s *scene)   { s.Instance.Params, s.Instance.Out = nil, nil }
func atApply(s *scene)   { s.Final = true }
func removed(s *scene)   { s.desired = nil }
func stopped(s *scene)   { s.Instance.Phase, s.Instance.Status = Suspended, "suspended" }
func importing(s *scene) { s.record.Imported = true }

// foreign makes the record that of an object which somebody else made, and which shows what the instance does now.
func foreign(s *scene) {
	s.record.Foreign = true
	maps.DeleteFunc(s.record.Values, func(path string, _ Value) bool {
		leaf := s.record.Type.Params.Find(path)
		live := s.Instance.Values()
		if kind := s.record.Type.Subresource; kind != nil {
			live, _ = FindRow(kind, s.Instance, s.record.Resolved())
		}
		_, isShown := live[path]
		return !isShown && !slices.Contains(s.record.Type.Key, leaf)
	})
}

func isNew(s *scene) {
	s.record = nil
	if s.desired.Type.Kind == catalog.InstanceType {
		s.Instance = nil
	} else {
		s.Instance = instanceOf(s.Instance.Service.Name, ownUID, nil)
	}
}

// plan answers every need from the scene. A reference by UUID names an instance of whatever service it should.
func (s *scene) plan() *Plan {
	s.Read = map[Need]bool{}
	if s.References == nil {
		s.References = map[Reference]Referent{}
	}
	for {
		p := Make(s.desired, s.record, s.Facts)
		if len(p.Needs) == 0 {
			return p
		}
		for _, need := range p.Needs {
			s.Read[need] = true
			switch _, given := s.References[need.Reference]; {
			case given || need.Kind != NeedReference:
			case need.Reference.Text == ownUID:
				s.References[need.Reference] = Referent{Instance: s.Instance}
			case catalog.IsUUID(need.Reference.Text):
				s.References[need.Reference] = Referent{Instance: &Instance{UID: need.Reference.Text, Name: "other", Phase: Running}}
			default:
				s.References[need.Reference] = Referent{Fault: "Nothing is called so."}
			}
		}
	}
}

// sent is what the last step posts to a form that is as the catalog says: by path, and a group also whole.
func (s *scene) sent(p *Plan) (operation string, _ texts, _ error) {
	instance := s.Instance
	if instance == nil {
		instance = &Instance{Phase: NotCreated}
	}
	request, err := p.Steps[len(p.Steps)-1].Prepare(instance)
	if request == nil {
		return "", nil, err
	}
	var form func(catalog.Params) []Field
	form = func(params catalog.Params) (fields []Field) {
		for _, param := range params {
			fields = append(fields, Field{Code: param.Code, Required: param.RequiredByAPI, Default: param.Default, Members: form(param.Members)})
		}
		return fields
	}
	assignments, err := request.Fill(form(request.Operation.Params))
	values := texts{}
	for _, a := range assignments {
		values[a.Field.Code] = a.Value
		members, _ := catalog.Open(a.Value).(map[string]any)
		for code, member := range members {
			values[a.Field.Code+"."+code] = catalog.Text(member)
		}
	}
	return request.Operation.Name, values, err
}

// want is what a plan is to be.
type want struct {
	// does is the action, and then the operations of its steps. It is not looked at if the plan fails.
	does string
	// fails and warns are words of an error and of a warning. A plan has no other error, and quiet says that it has no warning.
	fails, warns string
	quiet        bool
	// sends holds values that are posted, and through the operation that they go to, if it is not the step's.
	sends   texts
	through string
}

type rule struct {
	name, typeName string
	edits          []edit
	want
}

func given(edits ...edit) []edit { return edits }

func check(t *testing.T, rules []rule) {
	for _, r := range rules {
		t.Run(r.name, func(t *testing.T) {
			s := sceneOf(r.typeName)
			for _, edit := range r.edits {
				edit(s)
			}
			p := s.plan()
			warnings := slices.DeleteFunc(slices.Clone(p.Problems), func(problem *Problem) bool { return !problem.Warning })
			if said := fmt.Sprint(warnings); !strings.Contains(said, r.warns) || r.quiet && len(warnings) > 0 {
				t.Errorf("the warnings are %s, want %q", said, r.warns)
			}
			if err := p.Problems.Err(); err != nil || r.fails != "" {
				if r.fails == "" || err == nil || !strings.Contains(err.Error(), r.fails) {
					t.Errorf("the error is %v, want %q", err, r.fails)
				}
				return
			}
			does := []string{string(p.Action)}
			for _, step := range p.Steps {
				does = append(does, step.Operation.Name)
			}
			if strings.Join(does, " ") != r.does {
				t.Fatalf("the plan is %v, want %s", does, r.does)
			}
			if r.sends == nil {
				return
			}
			operation, sent, err := s.sent(p)
			if r.through != "" && operation != r.through || err != nil {
				t.Fatalf("it runs %s, with the error %v", operation, err)
			}
			for path, text := range r.sends {
				if got, posted := sent[path]; got != text || !posted {
					t.Errorf("%s is sent as %q (posted: %t), want %q", path, got, posted, text)
				}
			}
		})
	}
}
