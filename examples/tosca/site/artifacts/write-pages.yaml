- name: Write the pages
  hosts: all
  gather_facts: false
  tasks:
    - name: Write the front page
      ansible.builtin.copy:
        dest: "{{ folder }}/index.html"
        content: "<!doctype html><meta charset=utf-8><h1>{{ title | escape }}</h1>\n"
        mode: "0644"

    - name: Report its name
      ansible.builtin.set_stats:
        data:
          page: index.html
