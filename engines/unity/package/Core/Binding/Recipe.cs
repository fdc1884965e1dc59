using System;
using System.Collections.Generic;
using System.Text;

namespace Knoll
{
    /// <summary>What a slider or a menu needs to know about one key of a recipe.</summary>
    public sealed class RecipeParameter
    {
        internal RecipeParameter(in RawParameter raw)
        {
            (Path, Owner, Value) = (raw.Path.ToString(), raw.Owner.ToString(), raw.Value.ToString());
            (Unit, Help) = (raw.Unit.ToString(), raw.Help.ToString());
            Choices = raw.Choices.ToString().Split('\n', StringSplitOptions.RemoveEmptyEntries);
            (Numbers, Limits, Slider, Type, IsWritten) = (raw.Numbers, raw.Limits, raw.Slider, raw.Type, raw.IsWritten);
        }

        public string Path { get; }
        /// <summary>The name or the type of the layer or rule that it is in.</summary>
        public string Owner { get; }
        /// <summary>As TOML.</summary>
        public string Value { get; }
        public string Unit { get; }
        public string Help { get; }
        public IReadOnlyList<string> Choices { get; }
        public Double3 Numbers { get; }
        public Double2 Limits { get; }
        /// <summary>The part of the limits that is usually useful.</summary>
        public Double2 Slider { get; }
        public ParameterType Type { get; }
        /// <summary>Otherwise the value is a default.</summary>
        public bool IsWritten { get; }
    }

    /// <summary>A recipe or a pack, which can be edited. It is for one thread at a time.</summary>
    public sealed unsafe class Recipe : KnollHandle
    {
        private Recipe(IntPtr pointer) : base(pointer) { }

        /// <summary>The version of the library, such as "0.2.0".</summary>
        public static string LibraryVersion
        {
            get
            {
                Plugin.Require();
                return Utf8Text.Read(Native.knoll_version());
            }
        }

        /// <summary>Edits keep its comments and order. Setting it keeps the files of a pack.</summary>
        public string Text
        {
            get
            {
                byte* text;
                Errors.Check(Native.knoll_recipe_text(this, &text));
                string copy = Utf8Text.Read(text);
                GC.KeepAlive(this);
                return copy;
            }
            set
            {
                using var text = new Utf8Argument(value);
                Errors.Check(Native.knoll_recipe_set_text(this, text));
            }
        }

        public static IReadOnlyList<(string Name, string Summary)> Presets()
        {
            Plugin.Require();
            var presets = new List<(string, string)>();
            byte* name, summary;
            while (Errors.Check(Native.knoll_preset_at(presets.Count, &name, &summary)))
                presets.Add((Utf8Text.Read(name), Utf8Text.Read(summary)));
            return presets;
        }

        public static Recipe Preset(string name)
        {
            Plugin.Require();
            using var own = new Utf8Argument(name);
            IntPtr recipe;
            Errors.Check(Native.knoll_recipe_preset(own, &recipe));
            return new Recipe(recipe);
        }

        /// <summary>
        /// From a recipe's text or a pack. Only a pack can have images and models. The name is for diagnostics.
        /// </summary>
        public static Recipe Load(ReadOnlySpan<byte> bytes, string name = null)
        {
            Plugin.Require();
            using var own = new Utf8Argument(name);
            IntPtr recipe;
            fixed (byte* start = bytes)
                Errors.Check(Native.knoll_recipe_load(Memory.NotNull(start), (nuint)bytes.Length, own, &recipe));
            return new Recipe(recipe);
        }

        public static Recipe Parse(string text, string name = null) => Load(Encoding.UTF8.GetBytes(text), name);

        /// <summary>A path is such as "height.0.octaves". The value is TOML, or else is taken as text.</summary>
        public Recipe Set(string path, string value)
        {
            using var ownPath = new Utf8Argument(path);
            using var ownValue = new Utf8Argument(value);
            Errors.Check(Native.knoll_recipe_set(this, ownPath, ownValue));
            return this;
        }

        public Recipe Set(string path, double value)
        {
            using var own = new Utf8Argument(path);
            Errors.Check(Native.knoll_recipe_set_number(this, own, value));
            return this;
        }

        /// <summary>The type is a layer's, or else null.</summary>
        public void Insert(string list, int position, string type = null)
        {
            using var ownList = new Utf8Argument(list);
            using var ownType = new Utf8Argument(type);
            Errors.Check(Native.knoll_recipe_insert(this, ownList, (nuint)position, ownType));
        }

        public void Remove(string path)
        {
            using var own = new Utf8Argument(path);
            Errors.Check(Native.knoll_recipe_remove(this, own));
        }

        public void Move(string list, int from, int to)
        {
            using var own = new Utf8Argument(list);
            Errors.Check(Native.knoll_recipe_move(this, own, (nuint)from, (nuint)to));
        }

        public void Rename(string path, string name)
        {
            using var ownPath = new Utf8Argument(path);
            using var ownName = new Utf8Argument(name);
            Errors.Check(Native.knoll_recipe_rename(this, ownPath, ownName));
        }

        /// <summary>The next file to add, or null. A recipe may name any path, so check it before you open it.</summary>
        public string MissingInclude()
        {
            byte* path;
            string copy = Errors.Check(Native.knoll_recipe_missing_include(this, &path)) ? Utf8Text.Read(path) : null;
            GC.KeepAlive(this);
            return copy;
        }

        public void AddInclude(string path, ReadOnlySpan<byte> bytes)
        {
            using var own = new Utf8Argument(path);
            fixed (byte* start = bytes)
                Errors.Check(Native.knoll_recipe_add_include(this, own, Memory.NotNull(start), (nuint)bytes.Length));
        }

        /// <summary>What `knoll pack` would write. It compiles the recipe on this thread, and warns.</summary>
        public byte[] Pack()
        {
            IntPtr bytes;
            Errors.Check(Native.knoll_recipe_pack(this, &bytes));
            return ResultArray.Bytes(bytes);
        }

        public IReadOnlyList<RecipeParameter> Parameters()
        {
            IntPtr array;
            Errors.Check(Native.knoll_recipe_parameters(this, &array));
            using var raw = new ResultArray(array);
            var parameters = new List<RecipeParameter>();
            foreach (ref readonly RawParameter parameter in raw.Items<RawParameter>())
                parameters.Add(new RecipeParameter(parameter));
            return parameters;
        }

        protected override bool ReleaseHandle() => Native.knoll_recipe_destroy(handle) == Status.Ok;
    }
}
