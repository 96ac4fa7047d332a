import type { LanguageFn } from 'highlight.js';
import bash from 'highlight.js/lib/languages/bash';
import c from 'highlight.js/lib/languages/c';
import cmake from 'highlight.js/lib/languages/cmake';
import cpp from 'highlight.js/lib/languages/cpp';
import csharp from 'highlight.js/lib/languages/csharp';
import css from 'highlight.js/lib/languages/css';
import dart from 'highlight.js/lib/languages/dart';
import dockerfile from 'highlight.js/lib/languages/dockerfile';
import elixir from 'highlight.js/lib/languages/elixir';
import go from 'highlight.js/lib/languages/go';
import graphql from 'highlight.js/lib/languages/graphql';
import groovy from 'highlight.js/lib/languages/groovy';
import haskell from 'highlight.js/lib/languages/haskell';
import ini from 'highlight.js/lib/languages/ini';
import java from 'highlight.js/lib/languages/java';
import javascript from 'highlight.js/lib/languages/javascript';
import json from 'highlight.js/lib/languages/json';
import kotlin from 'highlight.js/lib/languages/kotlin';
import lua from 'highlight.js/lib/languages/lua';
import makefile from 'highlight.js/lib/languages/makefile';
import markdown from 'highlight.js/lib/languages/markdown';
import nix from 'highlight.js/lib/languages/nix';
import objectivec from 'highlight.js/lib/languages/objectivec';
import perl from 'highlight.js/lib/languages/perl';
import php from 'highlight.js/lib/languages/php';
import protobuf from 'highlight.js/lib/languages/protobuf';
import python from 'highlight.js/lib/languages/python';
import r from 'highlight.js/lib/languages/r';
import ruby from 'highlight.js/lib/languages/ruby';
import rust from 'highlight.js/lib/languages/rust';
import scala from 'highlight.js/lib/languages/scala';
import scss from 'highlight.js/lib/languages/scss';
import sql from 'highlight.js/lib/languages/sql';
import swift from 'highlight.js/lib/languages/swift';
import typescript from 'highlight.js/lib/languages/typescript';
import xml from 'highlight.js/lib/languages/xml';
import yaml from 'highlight.js/lib/languages/yaml';

/** Each grammar with its extensions and file names, in lower case. */
export const LANGUAGES: Record<string, [grammar: LanguageFn, files: string]> = {
  bash: [bash, 'sh bash zsh .bashrc .zshrc .envrc'],
  c: [c, 'c h'],
  cmake: [cmake, 'cmake cmakelists.txt'],
  cpp: [cpp, 'cc cpp cxx hh hpp hxx cu'],
  csharp: [csharp, 'cs'],
  css: [css, 'css'],
  dart: [dart, 'dart'],
  dockerfile: [dockerfile, 'dockerfile containerfile'],
  elixir: [elixir, 'ex exs'],
  go: [go, 'go'],
  graphql: [graphql, 'graphql gql'],
  groovy: [groovy, 'groovy gradle jenkinsfile'],
  haskell: [haskell, 'hs'],
  ini: [ini, 'ini toml cfg .editorconfig'],
  java: [java, 'java'],
  javascript: [javascript, 'js jsx mjs cjs'],
  json: [json, 'json jsonc jsonl json5 ipynb'],
  kotlin: [kotlin, 'kt kts'],
  lua: [lua, 'lua'],
  makefile: [makefile, 'makefile mk'],
  markdown: [markdown, 'md mdx markdown'],
  nix: [nix, 'nix'],
  objectivec: [objectivec, 'm mm'],
  perl: [perl, 'pl pm'],
  php: [php, 'php'],
  protobuf: [protobuf, 'proto'],
  python: [python, 'py pyi bzl'],
  r: [r, 'r'],
  ruby: [ruby, 'rb rake gemspec gemfile rakefile'],
  rust: [rust, 'rs'],
  scala: [scala, 'scala sbt'],
  scss: [scss, 'scss less'],
  sql: [sql, 'sql'],
  swift: [swift, 'swift'],
  typescript: [typescript, 'ts tsx mts cts'],
  xml: [xml, 'xml html htm svg vue svelte plist csproj'],
  yaml: [yaml, 'yaml yml'],
};

const BY_FILE = new Map(
  Object.entries(LANGUAGES).flatMap(([language, [, files]]) =>
    files.split(' ').map((file) => [file, language] as const),
  ),
);

export function languageOf(path: string): string | undefined {
  const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
  return BY_FILE.get(name) ?? BY_FILE.get(name.slice(name.lastIndexOf('.') + 1));
}
