SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.avatars (
    id text NOT NULL,
    worn bigint NOT NULL,
    bytes bytea NOT NULL
);
CREATE TABLE public.bans (
    target text NOT NULL,
    reason text NOT NULL,
    made bigint NOT NULL
);
CREATE TABLE public.bulletins (
    id bigint NOT NULL,
    server bigint NOT NULL,
    text text NOT NULL
);
ALTER TABLE public.bulletins ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.bulletins_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.leases (
    room bigint NOT NULL,
    server bigint,
    fence bigint NOT NULL,
    since timestamp with time zone NOT NULL,
    players bigint NOT NULL
);
CREATE TABLE public.parlor_formats (
    format bigint NOT NULL
);
CREATE TABLE public.players (
    id text NOT NULL,
    name text NOT NULL,
    seen bigint NOT NULL
);
CREATE TABLE public.rooms (
    id bigint NOT NULL,
    code text NOT NULL,
    name text,
    listed boolean NOT NULL,
    public boolean NOT NULL,
    game text NOT NULL,
    seed bigint NOT NULL,
    options bytea NOT NULL,
    capacity bigint,
    charter text NOT NULL,
    made bigint NOT NULL,
    visited bigint
);
CREATE TABLE public.saves (
    room bigint NOT NULL,
    game text NOT NULL,
    key text NOT NULL,
    bytes bytea NOT NULL
);
CREATE TABLE public.secrets (
    name text NOT NULL,
    text text NOT NULL
);
CREATE TABLE public.servers (
    id bigint NOT NULL,
    card text NOT NULL,
    cores bigint NOT NULL,
    leaving boolean NOT NULL,
    heard timestamp with time zone NOT NULL,
    until timestamp with time zone NOT NULL
);
INSERT INTO public.bans VALUES ('35e7519a38b5c6d6302ee68828b0df3f', 'spoiled the evening', 1798221366);
INSERT INTO public.bans VALUES ('192.0.2.7', '', 1798221366);
INSERT INTO public.parlor_formats VALUES (1);
INSERT INTO public.players VALUES ('124a7e45be5310e0a396dc0c8d6e639d', 'Ada', 1798221366);
INSERT INTO public.players VALUES ('2084f5eef51c4b35d1bdda4406e6ab91', 'Bo', 1798221366);
INSERT INTO public.players VALUES ('b3b19ff5eb3f7dedf206286c767ad248', 'Cy', 1798221366);
INSERT INTO public.players VALUES ('35e7519a38b5c6d6302ee68828b0df3f', 'Ed', 1798221366);
INSERT INTO public.rooms VALUES (737395404237146449, '392468', NULL, true, true, 'arena', 1219768424503451063, '\x', NULL, '{"owner":null,"entrance":null,"locked":false,"password":null,"banned":[],"muted":[],"admitted":[]}', 1798221366, NULL);
INSERT INTO public.rooms VALUES (-5729284435915798893, '939417', NULL, true, true, 'blobs', 4231735452098147064, '\x', NULL, '{"owner":null,"entrance":null,"locked":false,"password":null,"banned":[],"muted":[],"admitted":[]}', 1798221366, NULL);
INSERT INTO public.rooms VALUES (2415891174763115251, '422054', NULL, true, true, 'lobby', -3569601334377557360, '\x', NULL, '{"owner":null,"entrance":null,"locked":false,"password":null,"banned":[],"muted":[],"admitted":[]}', 1798221366, NULL);
INSERT INTO public.rooms VALUES (4803929641514819693, '714801', 'Friday''s “blobs”', true, false, 'blobs', 4274846431998998370, '\x7b22626f7473223a302c227365636f6e6473223a31307d', 5, '{"owner":"124a7e45be5310e0a396dc0c8d6e639d","entrance":null,"locked":false,"password":"pbkdf2-sha256:100000:a06176eb2579471f8c8c2148c942909f:3d2408a19a1e2cab130d6d78243bc1f1","banned":[{"id":"b3b19ff5eb3f7dedf206286c767ad248","name":"Cy"}],"muted":["2084f5eef51c4b35d1bdda4406e6ab91"],"admitted":["124a7e45be5310e0a396dc0c8d6e639d","2084f5eef51c4b35d1bdda4406e6ab91"]}', 1798221366, 1798221366);
INSERT INTO public.saves VALUES (4803929641514819693, 'blobs', 'hall-of-fame', '\x7b2276657273696f6e223a312c22706c6171756573223a5b7b226964223a223132346137653435626535333130653061333936646330633864366536333964222c226e616d65223a22416461222c2262657374223a31362c2277696e73223a317d2c7b226964223a223230383466356565663531633462333564316264646134343036653661623931222c226e616d65223a22426f222c2262657374223a31362c2277696e73223a307d5d7d');
INSERT INTO public.secrets VALUES ('identity.json', '{
  "note": "For tests only. This key is public, and guards nothing.",
  "version": 1,
  "key": "-----BEGIN PRIVATE KEY-----\nMIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQgncbuQLBf8vstoGu5\nEqXPy7jFZ1+fYe1v/QqLqeZFtu2hRANCAAQbPnm9cqYXj8Ya0XYIFESxoRqTB10r\nyRD19NfoHgSxtM7Uf0lJezepd5npOPbfr4KdkF8btAd9hhww8PEFVbMu\n-----END PRIVATE KEY-----\n",
  "quic": "-----BEGIN CERTIFICATE-----\nMIIBYDCCAQagAwIBAgIJAIv4cJNRMZAaMAoGCCqGSM49BAMCMBExDzANBgNVBAMM\nBlBhcmxvcjAgFw0yNjEyMzAxNTIyMjlaGA8yMTI2MTIwNjE1MjIyOVowETEPMA0G\nA1UEAwwGUGFybG9yMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEGz55vXKmF4/G\nGtF2CBREsaEakwddK8kQ9fTX6B4EsbTO1H9JSXs3qXeZ6Tj236+CnZBfG7QHfYYc\nMPDxBVWzLqNFMEMwLAYDVR0RBCUwI4IJbG9jYWxob3N0hwR/AAABhxAAAAAAAAAA\nAAAAAAAAAAABMBMGA1UdJQQMMAoGCCsGAQUFBwMBMAoGCCqGSM49BAMCA0gAMEUC\nIQD318ru3hXC9uegU+W4n7CpnGWuJ8/MNWgvhxzPfyHtPwIgV0Zc4A5hewiHInvS\nSanCJtoDUKRI0ZLyeBQzzemj4bM=\n-----END CERTIFICATE-----\n",
  "https": "-----BEGIN CERTIFICATE-----\nMIIBXTCCAQSgAwIBAgIJAJ5K/Aao3g4OMAoGCCqGSM49BAMCMBExDzANBgNVBAMM\nBlBhcmxvcjAeFw0yNjEyMzAxNTIyMjlaFw0yOTAzMDkxNTIyMjlaMBExDzANBgNV\nBAMMBlBhcmxvcjBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABBs+eb1yphePxhrR\ndggURLGhGpMHXSvJEPX01+geBLG0ztR/SUl7N6l3mek49t+vgp2QXxu0B32GHDDw\n8QVVsy6jRTBDMCwGA1UdEQQlMCOCCWxvY2FsaG9zdIcEfwAAAYcQAAAAAAAAAAAA\nAAAAAAAAATATBgNVHSUEDDAKBggrBgEFBQcDATAKBggqhkjOPQQDAgNHADBEAiBp\nWQ+9QZ9UnIN8kGlKoOWL8hDsDXtmM8AHwtE/OReN1wIgVaOBNUSYNJ+2ShAXRPhh\nTvgzW0QKcXmEFEtACdOy1os=\n-----END CERTIFICATE-----\n",
  "https_made": 1798730549
}');
INSERT INTO public.secrets VALUES ('access.json', '{
  "version": 1,
  "admin_token": "for-tests-only-admin-token",
  "key": "for-tests-only-sealing-key",
  "signed_out": {
    "given-up": 8204889600
  }
}');
SELECT pg_catalog.setval('public.bulletins_id_seq', 1, false);
ALTER TABLE ONLY public.avatars
    ADD CONSTRAINT avatars_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.bans
    ADD CONSTRAINT bans_pkey PRIMARY KEY (target);
ALTER TABLE ONLY public.bulletins
    ADD CONSTRAINT bulletins_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (room);
ALTER TABLE ONLY public.parlor_formats
    ADD CONSTRAINT parlor_formats_pkey PRIMARY KEY (format);
ALTER TABLE ONLY public.players
    ADD CONSTRAINT players_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.rooms
    ADD CONSTRAINT rooms_code_key UNIQUE (code);
ALTER TABLE ONLY public.rooms
    ADD CONSTRAINT rooms_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.saves
    ADD CONSTRAINT saves_pkey PRIMARY KEY (room, game, key);
ALTER TABLE ONLY public.secrets
    ADD CONSTRAINT secrets_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.servers
    ADD CONSTRAINT servers_pkey PRIMARY KEY (id);
CREATE INDEX avatars_by_age ON public.avatars USING btree (worn);
CREATE INDEX leases_by_server ON public.leases USING btree (server);
CREATE INDEX listed_rooms ON public.rooms USING btree (COALESCE(visited, made)) WHERE listed;
CREATE INDEX players_by_age ON public.players USING btree (seen);
CREATE UNIQUE INDEX public_rooms ON public.rooms USING btree (game) WHERE public;
ALTER TABLE ONLY public.bulletins
    ADD CONSTRAINT bulletins_server_fkey FOREIGN KEY (server) REFERENCES public.servers(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_room_fkey FOREIGN KEY (room) REFERENCES public.rooms(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.saves
    ADD CONSTRAINT saves_room_fkey FOREIGN KEY (room) REFERENCES public.rooms(id) ON DELETE CASCADE;
