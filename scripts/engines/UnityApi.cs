// The parts of Unity's published API that the importer uses, as declarations to compile it against.
using System;

namespace UnityEngine
{
    public class Object { public extern string name { get; set; } public static extern void DestroyImmediate(Object obj); }
    public class Component : Object { public extern GameObject gameObject { get; } }
    public class MonoBehaviour : Component { }
    public class Renderer : Component { }
    public sealed class TextAreaAttribute : Attribute { }

    public sealed class GameObject : Object
    {
        public extern GameObject(string name);
        public extern Transform transform { get; }
        public extern T AddComponent<T>() where T : Component;
        public extern T GetComponent<T>();
        public extern T[] GetComponentsInChildren<T>();
    }

    public class Transform : Component
    {
        public extern Vector3 localPosition { get; set; }
        public extern Quaternion localRotation { get; set; }
        public extern Vector3 localScale { get; set; }
        public extern void SetParent(Transform parent, bool worldPositionStays);
    }

    public struct Vector2 { public extern Vector2(float x, float y); }
    public struct Vector3 { public extern Vector3(float x, float y, float z); }
    public struct Vector4 { public extern float magnitude { get; } }
    public struct Quaternion { public static extern Quaternion Euler(float x, float y, float z); }

    public struct Mathf
    {
        public const float Deg2Rad = (float)(Math.PI / 180);
        public static extern float Min(float a, float b);
        public static extern float Max(float a, float b);
        public static extern float Sqrt(float f);
    }

    public struct Color
    {
        public float r, g, b, a;
        public extern Color(float r, float g, float b);
        public extern Color(float r, float g, float b, float a);
        public static extern Color white { get; }
        public extern Color linear { get; }
        public extern Color gamma { get; }
        public static extern Color Lerp(Color a, Color b, float t);
        public static extern Color operator *(Color a, Color b);
        public static extern Color operator -(Color a, Color b);
        public static extern implicit operator Vector4(Color c);
    }

    public struct Color32
    {
        public extern byte this[int index] { get; set; }
        public static extern implicit operator Color32(Color c);
        public static extern implicit operator Color(Color32 c);
    }

    public class ColorUtility { public static extern bool TryParseHtmlString(string htmlString, out Color color); }
    public static class JsonUtility { public static extern T FromJson<T>(string json); }
    public enum TextureFormat { RGBA32 = 4 }

    public sealed class Texture2D : Object
    {
        public extern Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain, bool linear);
        public extern int width { get; set; }
        public extern Color32[] GetPixels32();
        public extern void SetPixels32(Color32[] colors);
    }

    public static class ImageConversion
    {
        public static extern bool LoadImage(this Texture2D tex, byte[] data);
        public static extern byte[] EncodeToPNG(this Texture2D tex);
    }

    public struct LOD { public extern LOD(float screenRelativeTransitionHeight, Renderer[] renderers); }
    public class LODGroup : Component { public extern void SetLODs(LOD[] lods); public extern void RecalculateBounds(); }

    public class CapsuleCollider : Component
    {
        public extern Vector3 center { get; set; }
        public extern float radius { get; set; }
        public extern float height { get; set; }
    }

    public sealed class TerrainLayer : Object
    {
        public extern Texture2D diffuseTexture { get; set; }
        public extern Texture2D normalMapTexture { get; set; }
        public extern Vector2 tileSize { get; set; }
        public extern float smoothness { get; set; }
    }

    public sealed class TreePrototype { public extern GameObject prefab { get; set; } }

    public struct TreeInstance
    {
        public Vector3 position;
        public float widthScale, heightScale, rotation;
        public Color32 color, lightmapColor;
        public int prototypeIndex;
    }

    public sealed class TerrainData : Object
    {
        public extern int heightmapResolution { get; set; }
        public extern int alphamapResolution { get; set; }
        public extern Vector3 size { get; set; }
        public extern TerrainLayer[] terrainLayers { get; set; }
        public extern TreePrototype[] treePrototypes { get; set; }
        public extern void SetHeights(int xBase, int yBase, float[,] heights);
        public extern void SetAlphamaps(int x, int y, float[,,] map);
        public extern void SetTreeInstances(TreeInstance[] instances, bool snapToHeightmap);
    }

    public sealed class Terrain : Component
    {
        public extern bool allowAutoConnect { get; set; }
        public extern bool drawInstanced { get; set; }
        public static extern GameObject CreateTerrainGameObject(TerrainData assignTerrain);
    }
}

namespace UnityEditor
{
    using UnityEngine;
    using Object = UnityEngine.Object;

    public sealed class MenuItem : Attribute { public extern MenuItem(string itemName); }
    public sealed class Selection { public static extern Object activeObject { get; set; } }
    public sealed class Undo { public static extern void RegisterCreatedObjectUndo(Object objectToUndo, string name); }
    public enum TextureImporterType { NormalMap = 1 }
    public class AssetImporter : Object { public static extern AssetImporter GetAtPath(string path); public extern void SaveAndReimport(); }
    public sealed class TextureImporter : AssetImporter { public extern TextureImporterType textureType { get; set; } }

    public sealed class AssetDatabase
    {
        public static extern string GetAssetPath(Object assetObject);
        public static extern string GUIDToAssetPath(string guid);
        public static extern string[] FindAssets(string filter);
        public static extern bool IsValidFolder(string path);
        public static extern string CreateFolder(string parentFolder, string newFolderName);
        public static extern void CreateAsset(Object asset, string path);
        public static extern void ImportAsset(string path);
        public static extern T LoadAssetAtPath<T>(string assetPath) where T : Object;
        public static extern void SaveAssets();
    }

    public sealed class EditorUtility
    {
        public static extern bool DisplayDialog(string title, string message, string ok, string cancel);
        public static extern void DisplayProgressBar(string title, string info, float progress);
        public static extern void ClearProgressBar();
    }

    public sealed class PrefabUtility
    {
        public static extern Object InstantiatePrefab(Object assetComponentOrGameObject, Transform parent);
        public static extern GameObject SaveAsPrefabAsset(GameObject instanceRoot, string assetPath);
    }
}

namespace UnityEditor.PackageManager
{
    public static class Client { public static extern Requests.AddRequest Add(string identifier); }
    namespace Requests { public sealed class AddRequest { } }
}
