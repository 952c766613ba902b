# Fills an empty PostgreSQL server, as people would by hand.
psql -q -v ON_ERROR_STOP=1 <<'SQL'
create role staff;
create role shop_owner in role staff;
create role shop_app login password 'CANARY-must-not-reach-any-file' connection limit 20 in role staff;
create role "anna.berg" login createdb valid until '2031-01-01';
alter role shop_app set search_path = sales, public;
alter role shop_app set statement_timeout = 5000;
create database shop owner shop_owner;
create database "Reports host=elsewhere" owner shop_owner connection limit 5;
create extension postgres_fdw;
create server archive foreign data wrapper postgres_fdw;
create user mapping for staff server archive;
select pg_create_physical_replication_slot('standby_1');
\c shop
create schema sales authorization shop_owner;
create schema audit authorization "anna.berg";
create extension pg_trgm schema sales;
create extension pgcrypto;
create function sales.tax_rate() returns numeric language sql immutable as 'select 0.2';
create function sales.total(net numeric, quantity integer) returns numeric language plpgsql as $$
begin
  return net * quantity;
end
$$;
create function sales.total(net numeric) returns numeric language sql as 'select net';
create procedure audit.sweep() language sql as 'select 1';
create publication everything for all tables;
select pg_create_logical_replication_slot('feed', 'pgoutput');
grant usage on schema audit to staff;
alter default privileges for role shop_owner grant select on tables to staff;
SQL
PGDATABASE="Reports host=elsewhere" psql -qc 'create schema sales'
