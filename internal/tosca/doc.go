// Package tosca has no code. Its tests drive nubes tosca as users do, and its folders hold the stages, each of which
// imports only earlier ones:
//
//	source    files and archives, as YAML with positions
//	value     values, units, constraints and expressions
//	graph     order and parallel work
//	template  types and topology templates
//	model     the instance model
//	artifact  the files of operations
//	compile   from a template to a model: inputs, substitution, requirements, functions, scaling
//	runner    Bash, Ansible and Terraform
//	nubes     node types and a runner for the services of Nubes Cloud
//	openstack a runner that finds the flavor, image and network for a server
//	deploy    plans, the lifecycle, workflows and the stored state
//	library   the built-in templates
package tosca
