// A chart as a picture, for Word.
#set page(width: 16cm, height: auto, margin: 0pt, fill: white)
#image(bytes(json(bytes(sys.inputs.data))), format: "svg", width: 100%)
