<plot district="Vidisha"><hectares>2.5</hectares></plot>
<plot district="Sehore"><hectares>4</hectares></plot>
<plot district="Dhar"><hectares>many</hectares></plot>
