// A stand-in for the parts of Unity that the importer uses. What is public follows Unity's published API, and does little
// but keep what it is given. What is internal is for UnityProbe.cs.
using System;
using System.Collections.Generic;
using System.IO;
using System.Json;
using System.Linq;

namespace UnityEngine
{
    public class Object { public string name { get; set; } public static void DestroyImmediate(Object obj) { } }
    public class Component : Object { public GameObject gameObject { get; internal set; } }
    public class MonoBehaviour : Component { }
    public class Renderer : Component { }
    public sealed class TextAreaAttribute : Attribute { }
    public class Debug { public static void LogWarning(object message) => Console.WriteLine(message); }

    public sealed class GameObject : Object
    {
        readonly List<Component> components = new List<Component>();
        public GameObject(string name) { this.name = name; AddComponent<Transform>(); }
        public Transform transform => GetComponent<Transform>();
        public T GetComponent<T>() => components.OfType<T>().FirstOrDefault();
        public T[] GetComponentsInChildren<T>() => components.OfType<T>().ToArray();

        public T AddComponent<T>() where T : Component
        {
            T made = Activator.CreateInstance<T>();
            made.gameObject = this;
            components.Add(made);
            return made;
        }
    }

    public class Transform : Component
    {
        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; }
        public Vector3 localScale { get; set; }
        public void SetParent(Transform parent, bool worldPositionStays) { }
    }

    public struct Vector2 { public Vector2(float x, float y) { } }
    public struct Vector4 { public float magnitude { get; internal set; } }
    public struct Quaternion { public static Quaternion Euler(float x, float y, float z) => new Quaternion(); }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
    }

    public struct Mathf
    {
        public const float Deg2Rad = (float)(Math.PI / 180);
        public static float Min(float a, float b) => Math.Min(a, b);
        public static float Max(float a, float b) => Math.Max(a, b);
        public static float Sqrt(float f) => (float)Math.Sqrt(f);
    }

    public struct Color
    {
        public float r, g, b, a;
        public Color(float r, float g, float b) : this(r, g, b, 1) { }
        public Color(float r, float g, float b, float a) { this.r = r; this.g = g; this.b = b; this.a = a; }
        public static Color white => new Color(1, 1, 1);
        public Color linear => Curved(each => each <= 0.04045 ? each / 12.92 : Math.Pow((each + 0.055) / 1.055, 2.4));
        public Color gamma => Curved(each => each <= 0.0031308 ? each * 12.92 : 1.055 * Math.Pow(each, 1 / 2.4) - 0.055);
        public static Color Lerp(Color a, Color b, float t) => Paired(a, b, (one, other) => one + (other - one) * Math.Min(Math.Max(t, 0), 1));
        public static Color operator *(Color a, Color b) => Paired(a, b, (one, other) => one * other);
        public static Color operator -(Color a, Color b) => Paired(a, b, (one, other) => one - other);
        public static implicit operator Vector4(Color c) => new Vector4 { magnitude = Mathf.Sqrt(c.r * c.r + c.g * c.g + c.b * c.b + c.a * c.a) };
        Color Curved(Func<double, double> curve) => new Color((float)curve(r), (float)curve(g), (float)curve(b), a);
        static Color Paired(Color p, Color q, Func<float, float, float> join) => new Color(join(p.r, q.r), join(p.g, q.g), join(p.b, q.b), join(p.a, q.a));
    }

    public struct Color32
    {
        public byte r, g, b, a;
        public Color32(byte r, byte g, byte b, byte a) { this.r = r; this.g = g; this.b = b; this.a = a; }
        public byte this[int index] => index == 0 ? r : index == 1 ? g : index == 2 ? b : a;
        public static implicit operator Color32(Color c) => new Color32(Byte(c.r), Byte(c.g), Byte(c.b), Byte(c.a));
        public static implicit operator Color(Color32 c) => new Color(c.r / 255f, c.g / 255f, c.b / 255f, c.a / 255f);
        internal static byte Byte(float share) => (byte)(Math.Min(Math.Max(share, 0), 1) * 255 + 0.5f);
    }

    public class ColorUtility
    {
        public static bool TryParseHtmlString(string htmlString, out Color color)
        {
            Func<int, byte> pair = at => Convert.ToByte(htmlString.Substring(at, 2), 16);
            color = new Color32(pair(1), pair(3), pair(5), 255);
            return true;
        }
    }

    public static class JsonUtility
    {
        public static T FromJson<T>(string json) => (T)Read(typeof(T), JsonValue.Parse(json));

        // Like Unity's, it leaves nothing null.
        static object Read(Type type, JsonValue value)
        {
            if (type == typeof(string))
                return value == null ? "" : (string)value;
            if (type.IsPrimitive)
                return Convert.ChangeType(value == null ? 0 : (double)value, type);
            if (type.IsArray)
            {
                Array items = Array.CreateInstance(type.GetElementType(), value?.Count ?? 0);
                for (int place = 0; place < items.Length; place++)
                    items.SetValue(Read(type.GetElementType(), value[place]), place);
                return items;
            }
            object made = Activator.CreateInstance(type);
            foreach (var field in type.GetFields())
                field.SetValue(made, Read(field.FieldType, value != null && value.ContainsKey(field.Name) ? value[field.Name] : null));
            return made;
        }
    }

    public enum TextureFormat { RGBA32 = 4 }

    public sealed class Texture2D : Object
    {
        Color32[] pixels;
        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain, bool linear) { this.width = width; }
        public int width { get; set; }
        public Color32[] GetPixels32() => pixels;
        public void SetPixels32(Color32[] colors) => pixels = colors;
    }

    // A "PNG" here is its width and then its pixels from the bottom row up, which check-engines puts in place of the real one.
    public static class ImageConversion
    {
        public static byte[] EncodeToPNG(this Texture2D tex) =>
            BitConverter.GetBytes(tex.width).Concat(tex.GetPixels32().SelectMany(pixel => new[] { pixel.r, pixel.g, pixel.b, pixel.a })).ToArray();

        public static bool LoadImage(this Texture2D tex, byte[] data)
        {
            var pixels = new Color32[data.Length / 4 - 1];
            for (int at = 4; at < data.Length; at += 4)
                pixels[at / 4 - 1] = new Color32(data[at], data[at + 1], data[at + 2], data[at + 3]);
            tex.width = BitConverter.ToInt32(data, 0);
            tex.SetPixels32(pixels);
            return true;
        }
    }

    public struct LOD { public LOD(float screenRelativeTransitionHeight, Renderer[] renderers) { } }
    public class LODGroup : Component { public void SetLODs(LOD[] lods) { } public void RecalculateBounds() { } }

    public class CapsuleCollider : Component
    {
        public Vector3 center { get; set; }
        public float radius { get; set; }
        public float height { get; set; }
    }

    public sealed class TerrainLayer : Object
    {
        public Texture2D diffuseTexture { get; set; }
        public Texture2D normalMapTexture { get; set; }
        public Vector2 tileSize { get; set; }
        public float smoothness { get; set; }
    }

    public sealed class TreePrototype { public GameObject prefab { get; set; } }

    public struct TreeInstance
    {
        public Vector3 position;
        public float widthScale, heightScale, rotation;
        public Color32 color, lightmapColor;
        public int prototypeIndex;
    }

    public sealed class TerrainData : Object
    {
        internal float[,] Heights;
        internal byte[] Weights;
        internal TreeInstance[] Trees = { };
        public int heightmapResolution { get; set; }
        public int alphamapResolution { get; set; }
        public int baseMapResolution { get; set; }
        public Vector3 size { get; set; }
        public TerrainLayer[] terrainLayers { get; set; }
        public TreePrototype[] treePrototypes { get; set; }
        public void SetHeights(int xBase, int yBase, float[,] heights) => Heights = heights;
        public void SetTreeInstances(TreeInstance[] instances, bool snapToHeightmap) => Trees = instances;

        public void SetAlphamaps(int x, int y, float[,,] map)
        {
            Weights = new byte[map.Length];
            int at = 0;
            foreach (float weight in map)
                Weights[at++] = Color32.Byte(weight);
        }
    }

    public sealed class Terrain : Component
    {
        internal static readonly List<Terrain> Made = new List<Terrain>();
        public TerrainData terrainData { get; set; }
        public bool allowAutoConnect { get; set; }
        public bool drawInstanced { get; set; }

        public static GameObject CreateTerrainGameObject(TerrainData assignTerrain)
        {
            Terrain terrain = new GameObject("Terrain").AddComponent<Terrain>();
            terrain.terrainData = assignTerrain;
            Made.Add(terrain);
            return terrain.gameObject;
        }
    }
}

namespace UnityEngine.Rendering
{
    public abstract class RenderPipelineAsset : Object { }
    public sealed class GraphicsSettings { public static RenderPipelineAsset currentRenderPipeline { get; internal set; } }
    sealed class HDRenderPipelineAsset : RenderPipelineAsset { }
}

namespace UnityEditor
{
    using UnityEngine;
    using Object = UnityEngine.Object;

    public sealed class MenuItem : Attribute { internal readonly string Name; public MenuItem(string itemName) { Name = itemName; } }
    public sealed class Selection { public static Object activeObject { get; set; } }
    public sealed class Undo { public static void RegisterCreatedObjectUndo(Object objectToUndo, string name) { } }
    public enum TextureImporterType { NormalMap = 1 }
    public class AssetImporter : Object { public static AssetImporter GetAtPath(string path) => new TextureImporter(); public void SaveAndReimport() { } }
    public sealed class TextureImporter : AssetImporter { public TextureImporterType textureType { get; set; } }

    // An asset's name is its path.
    public sealed class AssetDatabase
    {
        public static string GetAssetPath(Object assetObject) => assetObject.name;
        public static string GUIDToAssetPath(string guid) => guid;
        public static string[] FindAssets(string filter) => new string[0];
        public static bool IsValidFolder(string path) => Directory.Exists(path);
        public static string CreateFolder(string parentFolder, string newFolderName) => Directory.CreateDirectory($"{parentFolder}/{newFolderName}").Name;
        public static void CreateAsset(Object asset, string path) { }
        public static void ImportAsset(string path) { }
        public static void SaveAssets() { }

        public static T LoadAssetAtPath<T>(string assetPath) where T : Object =>
            (assetPath.EndsWith(".png") ? new Texture2D(0, 0, TextureFormat.RGBA32, false, false) { name = assetPath } : (Object)new GameObject(assetPath)) as T;
    }

    public sealed class EditorUtility
    {
        public static bool DisplayDialog(string title, string message, string ok, string cancel) => false;
        public static void DisplayProgressBar(string title, string info, float progress) { }
        public static void ClearProgressBar() { }
    }

    public sealed class PrefabUtility
    {
        public static Object InstantiatePrefab(Object assetComponentOrGameObject, Transform parent) => assetComponentOrGameObject;
        public static GameObject SaveAsPrefabAsset(GameObject instanceRoot, string assetPath) => instanceRoot;
    }
}

namespace UnityEditor.PackageManager
{
    public static class Client { public static Requests.AddRequest Add(string identifier) => null; }
    namespace Requests { public sealed class AddRequest { } }
}
