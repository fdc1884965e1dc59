// The man page and the shells' completions, from the same grammar as --help.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands.hpp"
#include "console.hpp"
#include "world/settings/presets.hpp"

namespace knoll::cli {
namespace {

/// Escapes text for a man page. The leading zero-width character keeps a full stop from being read as a request.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    if (letter == '-' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string man_section(const CommandHelp& command) {
  std::string usage = "knoll " + command.name;
  std::string items;
  for (const OptionHelp& option : command.options) {
    const std::string value = option.choices.empty() ? option.value : fmt::format("{}", fmt::join(option.choices, "|"));
    const std::string written = fmt::format("{}{}{}", fmt::join(option.names, ", "), value.empty() ? "" : " ", value);
    if (option.is_required) usage += fmt::format(" {}{}{}", option.names[0], value.empty() ? "" : " ", value);
    if (!option.is_required && option.is_positional()) usage += fmt::format(" [{}]", option.names[0]);
    items += fmt::format(".TP\n.B {}\n{}\n", roff(written), roff(option.help));
  }
  return fmt::format(".SS {}\n{}\n{}", roff(usage), roff(command.help), items);
}

std::string preset_names() {
  std::string names;
  for (const EmbeddedFile& preset : presets()) names.append(names.empty() ? "" : " ").append(preset.name);
  return names;
}

/// The branches of a shell `case` that matches "command:previous word:current word". Each branch sets `choices` to the
/// words to offer, and sets `files` if file names should be offered too.
std::string completion_cases() {
  std::string cases;
  std::string names;
  for (const CommandHelp& command : describe_commands()) {
    names += command.name + " ";
    std::string flags = "--help";
    std::string plain;
    for (const OptionHelp& option : command.options) {
      const std::string words = fmt::format("choices='{}'", fmt::join(option.choices, " "));
      if (option.is_positional()) {
        if (plain.empty() && option.names[0] == "FILE") plain = "files=1";
        if (plain.empty()) plain = option.choices.empty() ? fmt::format("choices='{}' files=1", preset_names()) : words;
        continue;
      }
      const bool is_path = option.value == "FILE" || option.value == "DIR" || option.value == "PACK";
      for (const std::string& name : option.names) {
        flags += " " + name;
        if (!option.value.empty())
          cases += fmt::format("    {}:{}:*) {} ;;\n", command.name, name, is_path ? "files=1" : words);
      }
    }
    cases += fmt::format("    {0}:*:-*) choices='{1}' ;;\n    {0}:*) {2} ;;\n", command.name, flags, plain);
  }
  return fmt::format("    :*) choices='{}--help --version' ;;\n{}", names, cases);
}

std::string bash_completion() {
  return fmt::format(R"sh(# shellcheck shell=bash
_knoll() {{
  local command='' choices='' files='' word=${{COMP_WORDS[COMP_CWORD]}}
  [ "$COMP_CWORD" -gt 1 ] && command=${{COMP_WORDS[1]}}
  case "$command:${{COMP_WORDS[COMP_CWORD - 1]}}:$word" in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word"; [ -z "$files" ] || compgen -f -- "$word")
}}
complete -o filenames -F _knoll knoll
)sh",
                     completion_cases());
}

std::string zsh_completion() {
  return fmt::format(R"sh(#compdef knoll
local command='' choices='' files=''
(( CURRENT > 2 )) && command=${{words[2]}}
case "$command:${{words[CURRENT - 1]}}:${{words[CURRENT]}}" in
{}esac
[[ -n $files ]] && _files
compadd -- ${{=choices}}
)sh",
                     completion_cases());
}

}  // namespace

Status print_manual(const Options& options) {
  std::string text = fmt::format(R"(.TH KNOLL 1 "" "Knoll {}" "User Commands"
.SH NAME
knoll \- turn a small recipe into a game world
.SH SYNOPSIS
.B knoll
.I command
.RI [ options ]
.SH DESCRIPTION
A recipe is a TOML file that describes endless terrain, a region, a planet, a volume of voxels or a tile map.
It gives the same world, bit for bit, on every machine.
WORLD is a recipe, a pack or a preset: {}.
.SH COMMANDS
)",
                                 KNOLL_VERSION, preset_names());
  for (const CommandHelp& command : describe_commands()) text += man_section(command);
  text += R"(.SH ENVIRONMENT
.TP
.B KNOLL_SIMD
Caps the instruction set: scalar, sse4, avx2 or avx512.
.SH EXIT STATUS
0 on success, 1 for a bad input or failed work, and 2 for bad usage.
.SH EXAMPLES
.nf
knoll new island my.toml
knoll render my.toml \-o my.png
knoll bake my.toml \-o out \-\-target unity
.fi
)";
  print_result(options, text, text);
  return {};
}

Status print_completion(const Options& options) {
  const std::string text = options.shell == "zsh" ? zsh_completion() : bash_completion();
  print_result(options, text, text);
  return {};
}

}  // namespace knoll::cli
