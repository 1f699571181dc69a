using UnityEngine;

namespace Ridgeline
{
    /// <summary>A named place in a Ridgeline world.</summary>
    public sealed class RidgelineMarker : MonoBehaviour
    {
        public string kind;

        /// <summary>The marker's <c>data</c>, as JSON.</summary>
        [TextArea]
        public string data;
    }
}
